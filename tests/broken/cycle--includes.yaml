format: 1
id: broken
name: Broken
conditions:
  a: {includes: [b]}
  b: {includes: [a]}
