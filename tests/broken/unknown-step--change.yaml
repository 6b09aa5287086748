format: 1
id: broken
name: Broken
extends: torg
changes:
  - {in: damage, after: level, steps: [say: Hi]}
