format: 1
id: tough-hides
name: Only War, with Toughness against weapons
description: Toughness Bonus lessens a weapon's Damage, as it does every other harm.
extends: only-war

changes:
  - in: one_hit
    replace: toughness
    steps:
      - note: Toughness Bonus counts against weapons.
        set:
          protection: protection + toughness_bonus

procedures:
  attack:
    examples:
      - name: Armour and Toughness both count
        inputs: {weapon: 1d10+3, armour: 4, toughness_bonus: 3}
        dice: [6]
        expect: {damage: 9, wounds: 2}
