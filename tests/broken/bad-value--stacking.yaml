format: 1
id: broken
name: Broken
conditions:
  dazed: {stacking: stacks}
