format: 1
id: broken
name: Broken
---
id: again
