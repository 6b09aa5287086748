format: 1
id: broken
name: Broken
options:
  bonus: {type: integer, default: 0}
