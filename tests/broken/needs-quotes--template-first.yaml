format: 1
id: broken
name: Broken
procedures:
  hit:
    inputs:
      wounds: integer
    steps:
      - say: {wounds} wounds
