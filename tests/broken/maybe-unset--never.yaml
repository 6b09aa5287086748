format: 1
id: broken
name: Broken
procedures:
  hit:
    steps:
      - set: {wound: 1}
    outputs:
      wounds: integer
