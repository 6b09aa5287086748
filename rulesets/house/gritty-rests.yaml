format: 1
id: gritty-rests
name: Fifth edition SRD, with gritty rests
description: A Short Rest heals no one, and a Long Rest heals only by Hit Dice. Spell slots and other uses come back as usual.
extends: fifth-edition-srd

triggers:
  short_rest:
    - call: come_round
      with: {who: self}

changes:
  - in: take_long_rest
    replace: hit_points
    steps:
      - call: take_short_rest

procedures:
  take_long_rest:
    examples:
      - name: A night is worth two Hit Dice, and an hour nothing
        characters:
          Ada: {level: 2, hp: 1, max_hp: 20}
        inputs: {who: Ada}
        dice: [3, 4]
        then: [{event: short_rest}]
        expect: {Ada.hp: 8}
