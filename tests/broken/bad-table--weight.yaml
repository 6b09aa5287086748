format: 1
id: broken
name: Broken
tables:
  loot:
    rows:
      - {result: A key, weight: 0}
