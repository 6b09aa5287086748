format: 1
id: broken
name: Broken
procedures:
  hit:
    inputs:
      kind: {one_of: [cut, fire], default: cut}
    steps:
      - call: other
        with: {armour: kind}
  other:
    inputs: {armour: integer}
    steps:
      - set: {wounds: 1d6 - armour}
    outputs: {wounds: integer}
