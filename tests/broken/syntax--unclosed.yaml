format: 1
id: broken
name: Broken
procedures:
  hit:
    steps:
      - set:
          x: max(1, 1d6
