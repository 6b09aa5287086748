format: 1
id: broken
name: Broken
procedures:
  hit:
    inputs:
      kind: {one_of: [cut, fire], default: cut}
    steps:
      - if: kind = fire
        then: []
