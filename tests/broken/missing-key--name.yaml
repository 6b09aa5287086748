format: 1
id: broken
