format: 1
id: broken
name: Broken
procedures:
  hit:
    steps:
      - if: 1d2 == 1
        then:
          - set: {armour: 1}
      - call: other
  other:
    inputs: {armour: integer}
    steps:
      - set: {wounds: 1d6 - armour}
    outputs: {wounds: integer}
