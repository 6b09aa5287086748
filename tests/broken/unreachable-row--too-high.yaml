format: 1
id: broken
name: Broken
tables:
  loot:
    roll: 1d6
    rows:
      1-6: A key
      7: A map
