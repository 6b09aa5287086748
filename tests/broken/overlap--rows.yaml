format: 1
id: broken
name: Broken
tables:
  loot:
    roll: 1d6
    rows:
      1-3: A key
      3-6: A map
