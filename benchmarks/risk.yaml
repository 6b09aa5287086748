format: 1
id: risk
name: A Risk battle

procedures:
  clash:
    description: One throw of the dice.
    inputs:
      attack_dice: {type: integer, min: 1, max: 3}
      defence_dice: {type: integer, min: 1, max: 2}
    steps:
      - set:
          pairs: min(attack_dice, defence_dice)
          attack: faces((attack_dice)d6kh(pairs))
          defence: faces((defence_dice)d6kh(pairs))
          defender_loses: sum([attack[i] > defence[i] for i in range(0, pairs - 1)])
          attacker_loses: pairs - defender_loses
    outputs:
      attacker_loses: integer
      defender_loses: integer

  battle:
    description: Fought until one side has no armies.
    inputs:
      attackers: {type: integer, min: 0}
      defenders: {type: integer, min: 0}
    steps:
      - while: attackers > 0 and defenders > 0
        do:
          - call: clash
            with:
              attack_dice: min(3, attackers)
              defence_dice: min(2, defenders)
          - set:
              attackers: attackers - attacker_loses
              defenders: defenders - defender_loses
      - set:
          margin: attackers - defenders
    outputs:
      margin: integer
