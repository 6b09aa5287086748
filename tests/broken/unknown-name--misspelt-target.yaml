format: 1
id: broken
name: Broken
procedures:
  hit:
    steps:
      - set:
          damge: 1d8
      - say: Took {damage}
    outputs:
      damage: integer
