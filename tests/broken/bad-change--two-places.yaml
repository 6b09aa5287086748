format: 1
id: broken
name: Broken
extends: torg
changes:
  - {in: damage, at: end, after: levels, steps: [say: Hi]}
