format: 1
id: broken
name: Broken
procedures:
  hit:
    steps:
      - damage: 1d6
      - say: Took {damage}
