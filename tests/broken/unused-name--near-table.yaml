format: 1
id: broken
name: Broken
extends: only-war
tables:
  location:
    rows:
      1-100: head
