format: 1
id: broken
name: Broken
extends: only-war-kit
tables:
  weapons:
    remove: [knive]
