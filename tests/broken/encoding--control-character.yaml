format: 1
id: broken
name: Broken
description: ab
