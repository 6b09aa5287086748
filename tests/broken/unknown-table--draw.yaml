format: 1
id: broken
name: Broken
procedures:
  hit:
    steps:
      - say: Found {draw(lot)}
tables:
  loot:
    rows:
      1-3: A key
      4-6: A map
