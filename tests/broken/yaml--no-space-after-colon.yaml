format: 1
id: broken
name: Broken
version:1
description: Mine
