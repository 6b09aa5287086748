format: 1
id: broken
name: Broken
sheet:
  a: {type: integer, formula: self.a + 1}
