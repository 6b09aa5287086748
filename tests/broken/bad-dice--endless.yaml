format: 1
id: broken
name: Broken
procedures:
  hit:
    steps:
      - set:
          x: 1d6rr<=6
