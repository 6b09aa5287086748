format: 1
id: broken
name: Broken
procedures:
  hit:
    steps:
      - set:
          x: 4d6k3
