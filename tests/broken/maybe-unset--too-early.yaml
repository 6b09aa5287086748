format: 1
id: broken
name: Broken
procedures:
  hit:
    steps:
      - say: Is {x}
      - set: {x: 1}
