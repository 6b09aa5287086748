format: 1
id: broken
name: Broken
procedures:
  hit:
    inputs:
      cover: {one_of: [none, half]}
    steps:
      - say: Is {cover}
