format: 1
id: broken
name: Broken
tables:
    loot:
      rows: [a]
  gems:
      rows: [b]
