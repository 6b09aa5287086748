format: 1
id: broken
name: Broken
procedures:
  hit:
    steps:
      - note: Nothing
