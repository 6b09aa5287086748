format: 1
id: flanking
name: Fifth edition SRD, with flanking
description: Two who close in on a foe each have Advantage. With no map, any two in the front rank can do so.
extends: fifth-edition-srd

changes:
  - in: use_weapon
    after: advantage
    steps:
      - set:
          flanking: close and attacker.rank == front and has_help(attacker)
          advantage: advantage or flanking

procedures:
  use_weapon:
    examples:
      - name: A friend in the front rank
        sides:
          us: {Ada: {}, Bo: {}}
          them: {Ogre: {}}
        inputs: {attacker: Ada, target: Ogre}
        dice: [2, 10, 3]
        expect: {hit: true}
