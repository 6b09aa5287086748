format: 1
id: broken
name: Broken
procedures:
  hit:
    steps:
      - ask: Take {1d6}?
        as: takes
