format: 1
id: broken
name: Broken
procedures:
  hit:
    inputs:
      armour: integer
    steps:
      - set:
          damage: 1d8 - armor
      - say: Took {damage} through {armor}
    outputs:
      damage: integer
