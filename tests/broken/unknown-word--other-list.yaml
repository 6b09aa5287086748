format: 1
id: broken
name: Broken
procedures:
  hit:
    inputs:
      kind: {one_of: [cut, fire], default: cut}
      part: {one_of: [head, leg]}
    steps:
      - if: kind == head
        then:
          - say: At {part}
