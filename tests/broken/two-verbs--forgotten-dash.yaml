format: 1
id: broken
name: Broken
procedures:
  hit:
    steps:
      - set: {x: 1}
        say: Hi
