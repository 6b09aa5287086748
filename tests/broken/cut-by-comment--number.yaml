format: 1
id: broken
name: Broken
tables:
  loot:
    rows:
      - use the #2 result
