format: 1
id: broken
name: Broken
procedures:
  hit:
    inputs:
      a: integer
    steps:
      - set: {x: a}
    outputs:
      x: integer
    examples:
      - {name: One, inputs: {a: two}, expect: {x: 1}}
