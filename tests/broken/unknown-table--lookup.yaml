format: 1
id: broken
name: Broken
procedures:
  hit:
    steps:
      - lookup: lot
      - say: Found {result}
tables:
  loot:
    rows:
      1-3: A key
      4-6: A map
