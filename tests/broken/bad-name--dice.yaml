format: 1
id: broken
name: Broken
procedures:
  hit:
    steps:
      - set: {d6: 1}
