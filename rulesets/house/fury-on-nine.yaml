format: 1
id: fury-on-nine
name: Only War, with Fury on a 9
description: A natural 9 starts Righteous Fury too. The extra die still goes on only at a 10.
extends: only-war

changes:
  - in: one_hit
    replace: fury_test
    steps:
      - note: A natural 9 or 10 starts Righteous Fury.
        set:
          fury: named and (9 in weapon_dice or 10 in weapon_dice)

procedures:
  attack:
    examples:
      - name: A 9 is furious
        inputs: {weapon: 1d10+3}
        dice: [9, 4]
        expect: {fury: true, damage: 16}
      - name: One hit in five
        inputs: {weapon: 1d10+3}
        odds:
          fury: {true: 1/5}
