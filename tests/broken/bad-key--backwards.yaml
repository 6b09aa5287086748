format: 1
id: broken
name: Broken
tables:
  loot:
    roll: 1d6
    rows:
      6-1: A key
