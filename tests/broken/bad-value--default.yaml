format: 1
id: broken
name: Broken
procedures:
  hit:
    inputs:
      armour: {type: integer, min: 0, default: -1}
    steps:
      - say: Has {armour}
