format: 1
id: broken
name: Broken
extends: cycle--extends.yaml
