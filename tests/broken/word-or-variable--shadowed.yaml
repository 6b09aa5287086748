format: 1
id: broken
name: Broken
procedures:
  hit:
    inputs:
      kind: {one_of: [cut, fire], default: cut}
    steps:
      - set: {fire: 1d6}
      - if: kind == fire
        then: []
