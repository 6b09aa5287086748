format: 1
id: broken
name: Broken
procedures:
  hit:
    steps:
      - set:
          x: flor(1d6 / 2)
