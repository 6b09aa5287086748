format: 1
id: broken
name: Broken
extends: only-war
changes:
  - in: one_hit
    after: wounds
    steps:
      - set:
          wound: wounds + 1
