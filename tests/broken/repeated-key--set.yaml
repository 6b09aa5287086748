format: 1
id: broken
name: Broken
procedures:
  hit:
    steps:
      - set:
          x: 1
          x: 2
