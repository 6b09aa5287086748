format: 1
id: broken
name: Broken
procedures:
  hit:
    inputs:
      title: {type: text, min: 1}
    steps:
      - say: Is {title}
