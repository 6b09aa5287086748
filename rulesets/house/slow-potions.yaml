format: 1
id: slow-potions
name: Fifth edition SRD, with slow potions
description: Drinking a potion, or giving one, takes an action and not a Bonus Action.
extends: fifth-edition-srd

features:
  potions:
    with: {takes: action}
    examples:
      - name: No action is left to attack with
        characters:
          Ada: {hp: 1, max_hp: 20, features: [potions]}
        then: [{act: potions, by: Ada}]
        dice: [1, 2]
        expect: {Ada.actions: 0, Ada.bonus_actions: 1}
