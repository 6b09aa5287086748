format: 2
id: broken
name: Broken
