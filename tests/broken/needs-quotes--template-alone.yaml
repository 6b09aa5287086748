format: 1
id: broken
name: Broken
procedures:
  hit:
    inputs:
      effect: text
    steps:
      - say: {effect}
