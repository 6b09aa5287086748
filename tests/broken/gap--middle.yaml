format: 1
id: broken
name: Broken
tables:
  loot:
    roll: 1d6
    rows:
      1-2: A key
      5-6: A map
