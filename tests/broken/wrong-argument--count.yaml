format: 1
id: broken
name: Broken
procedures:
  hit:
    steps:
      - set:
          x: clamp(1d6, 2)
