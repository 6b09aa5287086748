format: 1
id: broken
name: Only War: my rules
