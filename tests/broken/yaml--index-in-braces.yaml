format: 1
id: broken
name: Broken
procedures:
  choose:
    inputs: {sizes: list}
    steps:
      - set: {first: sizes[0], extra: 1d4}
      - say: "{first + extra}"
