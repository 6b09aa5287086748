format: 1
id: broken
name: Broken
procedures:
  hit:
    inputs:
      armour: {type: integer, min: low}
    steps:
      - say: Has {armour}
