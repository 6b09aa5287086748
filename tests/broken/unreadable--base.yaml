format: 1
id: broken
name: Broken
extends: only-wars
