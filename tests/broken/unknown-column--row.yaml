format: 1
id: broken
name: Broken
tables:
  loot:
    columns: {effect: text}
    rows:
      - efect: Dazed
