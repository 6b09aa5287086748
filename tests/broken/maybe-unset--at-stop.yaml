format: 1
id: broken
name: Broken
procedures:
  hit:
    steps:
      - stop: 1d2 == 1
      - set: {x: 1}
    outputs:
      x: integer
