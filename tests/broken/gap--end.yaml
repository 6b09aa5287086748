format: 1
id: broken
name: Broken
tables:
  loot:
    roll: 2d6
    rows:
      2-6: A key
      7-11: A map
