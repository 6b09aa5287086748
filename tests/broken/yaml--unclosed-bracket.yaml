format: 1
id: broken
name: Broken
events: [a, b
round: 6 seconds
