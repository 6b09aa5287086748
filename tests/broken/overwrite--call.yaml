format: 1
id: broken
name: Broken
procedures:
  hit:
    steps:
      - set: {wounds: 1d10}
      - call: other
        with: {armour: 1}
    outputs:
      wounds: integer
  other:
    inputs: {armour: integer}
    steps:
      - set: {wounds: 1d6 - armour}
    outputs: {wounds: integer}
