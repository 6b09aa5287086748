format: 1
id: broken
name: Broken
events: [rest]
sheet:
  health: {type: integer, default: 10}
  actions: {type: integer, default: 1, refills: turn_start}
procedures:
  hurt:
    inputs: {target: character, harm: integer}
    steps:
      - id: wound
        set:
          target.health: target.health - harm
features:
  strike:
    fields: {damage: dice}
    action:
      targets: foes(self)
      steps:
        - call: hurt
          with: {harm: roll(damage)}
  tough:
    changes:
      - in: hurt
        before: wounds
        steps:
          - set: {harm: harm - 1}
