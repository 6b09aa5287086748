format: 1
id: broken
name: Broken
procedures:
  hit:
    steps:
      - say: Takes {1d6 damage
