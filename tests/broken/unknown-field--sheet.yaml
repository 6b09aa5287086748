format: 1
id: broken
name: Broken
procedures:
  hit:
    inputs:
      target: character
    steps:
      - say: Has {target.skil}
sheet:
  skill: {type: integer, default: 30}
  dead: {type: boolean, formula: self.skill < 0}
conditions:
  blinded:
    modifiers: {skill: -10}
