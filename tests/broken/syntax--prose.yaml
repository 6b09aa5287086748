format: 1
id: broken
name: Broken
procedures:
  hit:
    steps:
      - set:
          x: A rusty key
