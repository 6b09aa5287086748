format: 1
id: broken
name: Broken
procedures:
  hit:
    steps:
      - call: other
        with: {armor: 1}
  other:
    inputs: {armour: integer}
    steps:
      - set: {wounds: 1d6 - armour}
    outputs: {wounds: integer}
