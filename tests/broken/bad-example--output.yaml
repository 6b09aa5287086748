format: 1
id: broken
name: Broken
procedures:
  hit:
    steps:
      - set: {x: 1}
    outputs:
      x: integer
    examples:
      - {name: One, expect: {y: 1}}
