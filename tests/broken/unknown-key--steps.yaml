format: 1
id: broken
name: Broken
procedures:
  hit:
    stpes:
      - say: Hi
