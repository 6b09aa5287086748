format: 1
id: broken
name: Broken
triggers:
  turn_ends:
    - say: Hi
