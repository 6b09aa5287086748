format: 1
id: tough-and-furious
name: Only War, tough and furious
description: Toughness counts against weapons, and Fury starts on a 9 to make up for it.
extends: [tough-hides, fury-on-nine]

procedures:
  attack:
    examples:
      - name: Both rules at once
        inputs: {weapon: 1d10+3, armour: 4, toughness_bonus: 3}
        dice: [9, 4]
        expect: {fury: true, damage: 16, wounds: 9}
