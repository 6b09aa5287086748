format: 1
id: broken
name: Broken
procedures:
  hit:
    inputs:
      armour: int
    steps:
      - say: Has {armour}
