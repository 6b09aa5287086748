format: 1
id: broken
name: Broken
tables:
  loot:
    rows:
      - *Star* ruby
