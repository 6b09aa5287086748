format: 1
id: broken
name: Broken
procedures:
  hit:
    steps:
      - call: other
  other:
    inputs: {armour: integer}
    steps:
      - set: {wounds: 1d6 - armour}
    outputs: {wounds: integer}
