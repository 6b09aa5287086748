format: 1
id: broken
name: Broken
procedures:
  hit:
    steps:
      - set:
          x: IF(1d2 > 1, 2, 3)
