format: 1
id: broken
name: Broken
procedures:
  hit:
    inputs:
      armour: {type: integer, minimum_of: 0}
    steps:
      - say: Has {armour}
