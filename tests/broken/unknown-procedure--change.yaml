format: 1
id: broken
name: Broken
extends: torg
changes:
  - {in: damge, at: end, steps: [say: Hi]}
