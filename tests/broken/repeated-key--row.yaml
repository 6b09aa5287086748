format: 1
id: broken
name: Broken
tables:
  loot:
    roll: 1d3
    rows:
      1-2: A key
      3: A map
      3: A gem
