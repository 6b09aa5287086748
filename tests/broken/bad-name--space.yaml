format: 1
id: broken
name: Broken
procedures:
  hit:
    inputs:
      hit points: integer
    steps:
      - say: Hi
