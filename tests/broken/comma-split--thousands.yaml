format: 1
id: broken
name: Broken
tables:
  loot:
    columns: {effect: text}
    rows:
      - {effect: 1,000 cp}
