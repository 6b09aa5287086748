format: 1
id: broken
name: Broken
tables:
  loot:
    across: [1, 2]
    rows:
      1: [1, 2, 3]
