format: 1
id: broken
name: Broken
extends: torg
procedures:
  damge:
    inputs: {luck: integer}
