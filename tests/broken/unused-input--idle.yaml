format: 1
id: broken
name: Broken
procedures:
  hit:
    inputs:
      armour: integer
    steps:
      - say: Hi
