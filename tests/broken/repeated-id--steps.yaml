format: 1
id: broken
name: Broken
procedures:
  hit:
    steps:
      - {id: a, say: Hi}
      - {id: a, say: Bye}
