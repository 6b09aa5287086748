format: 1
id: broken
name: Broken
procedures:
  hit:
    steps:
      - set:
          x: 'hit' if 1d2 == 1 else 'miss'
