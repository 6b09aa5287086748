format: 1
id: broken
name: Broken
procedures:
  hit:
    steps:
      - lookup: loot
        key: 7
tables:
  loot:
    rows:
      1-3: A key
      4-6: A map
