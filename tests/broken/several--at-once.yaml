format: 1
id: broken
name: Broken
procedures:
  hit:
    inputs:
      armour: int
    steps:
      - set:
          damage: 1d8 - armor
      - sya: Hi
      - lookup: lot
    outputs:
      damage: integer
tables:
  loot:
    roll: 1d6
    rows:
      1-4: A key
