format: 1
id: broken
name: Broken
procedures:
  hit:
    steps:
      - set:
          x: [1, 2]
    outputs:
      x: integer
