format: 1
id: broken
name: Broken
procedures:
  hit:
    steps:
      - if: 1d2 == 1
        then:
      - say: Hi
