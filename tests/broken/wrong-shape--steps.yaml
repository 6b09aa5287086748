format: 1
id: broken
name: Broken
procedures:
  hit:
    steps:
      say: Hi
