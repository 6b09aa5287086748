format: 1
id: broken
name: Broken
tables:
  loot:
    rows: [1,000 cp, A gem]
