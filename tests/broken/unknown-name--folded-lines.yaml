format: 1
id: broken
name: Broken
procedures:
  hit:
    inputs:
      armour: integer
    steps:
      - set:
          damage: >
            1d8 +
            2 - armor
