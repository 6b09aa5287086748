format: 1
id: broken
name: Broken
procedures:
  hit:
    inputs:
      armour: {default: 0}
    steps:
      - say: Has {armour}
