format: 1
id: broken
name: Broken
tables:
  loot:
    columns: {item: text, value: integer}
    rows:
      - {item: A key}
