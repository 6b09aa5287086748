format: 1
id: broken
name: Broken
procedures:
  hit:
    inputs:
      damage: integer
    steps:
      - set: {wounds: max(0, damage)}
