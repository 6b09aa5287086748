format: 1
id: broken
name: Broken
procedures:
  hit:
    steps:
      - set:
          kept: [dos] + rest
