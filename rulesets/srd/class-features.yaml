# What the twelve classes use in a fight. heroes.yaml says who has which, and from what level.
format: 1
id: srd-class-features
name: Fifth edition SRD
extends: srd/spells.yaml

types:
  once_a_turn: {type: integer, default: 1, refills: turn_start, advanced: true}
  once_a_day: {type: integer, default: 1, refills: long_rest}

sheet:
  proficiency: {type: integer, default_from: (level(self) + 7) // 4, label: Proficiency Bonus, advanced: true}
  inspiration: {type: amount, refills: long_rest, label: Bardic Inspiration, advanced: true}
  channel_divinity: {type: amount, refills: long_rest, label: Channel Divinity, advanced: true}
  focus: {type: amount, refills: [short_rest, long_rest], label: Focus Points, advanced: true}

functions:
  weapon_modifier:
    description: The ability modifier that goes with the weapon on the sheet.
    inputs: {who: character}
    formula: >
      modifier(who.scores.dex if who.weapon.ranged else max(who.scores.str, who.scores.dex) if who.weapon.finesse else who.scores.str)
  inspiration_die:
    type: dice
    inputs: {who: character}
    formula: 1d(6 + level(who) // 5 * 2)
  martial_arts_die:
    type: dice
    inputs: {who: character}
    formula: 1d(8 if level(who) >= 5 else 6)
  at_least_three:
    type: dice
    inputs: {dice: dice}
    formula: (dice.count)d(dice.sides)min3 + dice.bonus
  rage_bonus:
    inputs: {who: character}
    formula: 3 if level(who) >= 9 else 2
  is_hard_pressed:
    description: The foes have enough left in them to be worth a daily power.
    inputs: {who: character}
    formula: total_hp(foes(who)) >= 10 + 8 * level(who)
  beside:
    description: The other foes in reach, but for those whom a blow would only wake.
    inputs: {who: character, target: character}
    formula: "[foe for foe in in_reach(who) if foe != target and not has(foe, entranced)]"
  so_far:
    description: The damage of a hit, as it stands.
    inputs: {rolls: rolled_damage}
    formula: sum([part.amount for part in rolls])

conditions:
  vexing:
    description: Has Advantage on the next attack against one foe.
    fields: {prey: character}
    advanced: true
    ends_on: [combat_end]
  raging:
    description: Hits harder in melee, resists weapons, and makes Strength saves with Advantage.
    ends_on: [combat_end]
  reckless:
    description: Makes melee attacks with Advantage, and is attacked with Advantage.
    ends_on: [turn_start, combat_end]
  inspired:
    description: Has a die to add to one attack roll or save that falls short.
    fields: {die: dice}
    ends_on: [short_rest, long_rest]
  hallowed:
    label: wielding a Sacred Weapon
    description: Has a Sacred Weapon.
    ends_on: [combat_end]
  aiming:
    advanced: true
    description: Has Advantage on the next attack this turn.
    ends_on: [turn_end]
  surging:
    label: surging with Innate Sorcery
    description: Has 1 more spell save DC, and makes spell attacks with Advantage.
    modifiers: {spell_dc: 1}
    ends_on: [combat_end]
  turned:
    description: Is frightened and incapacitated until hurt, or until the cleric is incapacitated.
    includes: [frightened, entranced]
    ends_on: [damaged, combat_end]
  seen_through:
    advanced: true
    description: Attacks one foe with Disadvantage for the rest of this turn.
    fields: {foe: character}
    ends_on: [turn_end]

changes:
  - in: incapacitated.applied
    at: end
    steps:
      - remove: raging
      - remove: turned
        from: everyone()
        by: self
  - in: death_save
    after: death_save
    steps:
      - id: aura
        set:
          aura: 0
        explain: false
      - set:
          total: total + aura
  - in: use_weapon
    after: to_hit
    steps:
      - id: inspired
        if: not hit and natural != 1 and has(attacker, inspired) and total + max_roll(attacker.inspired.die) >= target.ac
        explain: false
        then:
          - set:
              total: total + roll(attacker.inspired.die)
              hit: total >= target.ac
          - remove: inspired
            from: attacker
  - in: saving_throw
    before: result
    steps:
      - id: aura
        set:
          aura: 0
        explain: false
      - set:
          total: total + aura
      - id: inspired
        if: total < dc and has(target, inspired) and total + max_roll(target.inspired.die) >= dc
        explain: false
        then:
          - set:
              total: total + roll(target.inspired.die)
          - remove: inspired
            from: target

procedures:
  strike_back:
    description: One more attack that a feature grants, apart from the one that set it off.
    advanced: true
    inputs:
      who: {type: character, description: Who attacks.}
      foe: {type: character, description: Who is attacked.}
      bonus: {type: integer, optional: true, description: In place of the attacker's own damage bonus.}
    steps:
      - call: use_weapon
        with: {attacker: who, target: foe, damage_bonus: bonus}

  unarmed_strike:
    description: A monk's blow, with Dexterity and the Martial Arts die.
    advanced: true
    inputs:
      attacker: {type: character, description: Who strikes.}
      target: {type: character, description: Who is struck.}
    steps:
      - call: make_attack
        with:
          name: "'Unarmed Strike'"
          to_hit: attacker.attack_bonus
          damage: martial_arts_die(attacker) + attacker.damage_bonus
          damage_type: force if level(attacker) >= 6 else bludgeoning
    outputs:
      hit: boolean

  knock_down:
    description: A save against being knocked prone.
    advanced: true
    inputs:
      attacker: {type: character, description: Who tries.}
      target: {type: character, description: Who saves.}
      ability: ability
      dc: difficulty_class
    steps:
      - stop: target.hp == 0 or has(target, prone)
        explain: false
      - call: saving_throw
      - stop: saved
        explain: false
      - call: inflict
        with: {condition: prone}

  lessen:
    description: Takes an amount off a hit's damage, part by part.
    advanced: true
    inputs:
      rolls: rolled_damage
      by: {type: amount, description: How much.}
    steps:
      - for_each: range(0, len(rolls) - 1)
        as: place
        explain: false
        do:
          - set:
              taken: min(by, rolls[place].amount)
              rolls[place].amount: rolls[place].amount - taken
              by: by - taken
            explain: false
    outputs:
      rolls: rolled_damage

features:
  # Shared by several classes

  weapon_mastery:
    label: Weapon Mastery
    description: Cleave, Graze, Nick, Sap, Topple or Vex, as the weapon has. Push and Slow do nothing without a map.
    fields:
      cleaves: once_a_turn
    changes:
      - in: use_weapon
        self: attacker
        after: advantage
        when: has(self, vexing) and self.vexing.prey == target
        steps:
          - set:
              advantage: true
          - remove: vexing
            from: self
      - in: use_weapon
        self: attacker
        before: miss
        when: not hit and weapon.mastery == graze and weapon_modifier(self) > 0
        steps:
          - say: The blade grazes {target}.
          - call: deal_damage
            with:
              damage: weapon_modifier(self)
              damage_type: weapon.damage_type
      - in: use_weapon
        self: attacker
        after: harm
        when: weapon.mastery == cleave and len(beside(self, target)) > 0
        cost: {cleaves: 1}
        steps:
          - call: strike_back
            with:
              who: self
              foe: lowest_by(beside(self, target), hp)
              bonus: 0
      - in: use_weapon
        self: attacker
        after: harm
        when: target.hp > 0 and (weapon.mastery in [sap, topple] or (weapon.mastery == vex and damage > 0))
        steps:
          - match: weapon.mastery
            explain: false
            cases:
              sap:
                - apply: sapped
                  to: target
                  for: 1 round
                  by: self
              topple:
                - call: knock_down
                  with:
                    ability: con
                    dc: 8 + self.proficiency + weapon_modifier(self)
            else:
              - remove: vexing
                from: self
              - apply: vexing
                to: self
                for: 1 round
                with: {prey: target}
    examples:
      - name: Cleave, once a turn and with no modifier
        sides:
          us: {Ada: {weapon: greataxe, damage_bonus: 3, features: [weapon_mastery]}}
          them: {Orc: {hp: 20, copies: 2}}
        then: [{run: use_weapon, inputs: {attacker: Ada, target: Orc 1}}]
        dice: [10, 5, 10, 5]
        expect: {Orc 1.hp: 12, Orc 2.hp: 15}
      - name: Graze
        sides:
          us: {Ada: {weapon: greatsword, scores: {str: 16}, attack_bonus: 0, features: [weapon_mastery]}}
          them: {Ogre: {hp: 99}}
        then: [{run: use_weapon, inputs: {attacker: Ada, target: Ogre}}]
        dice: [2]
        expect: {Ogre.hp: 96}
      - name: Sap
        sides:
          us: {Ada: {weapon: longsword, features: [weapon_mastery]}}
          them: {Ogre: {hp: 99}}
        then: [{run: use_weapon, inputs: {attacker: Ada, target: Ogre}}]
        dice: [10, 1]
        expect: {Ogre.sapped: true}
      - name: Topple
        sides:
          us: {Ada: {weapon: battleaxe, features: [weapon_mastery]}}
          them: {Ogre: {hp: 99}}
        then: [{run: use_weapon, inputs: {attacker: Ada, target: Ogre}}]
        dice: [10, 1, 9]
        expect: {Ogre.prone: true}
      - name: Vex
        sides:
          us: {Ada: {weapon: rapier, features: [weapon_mastery]}}
          them: {Ogre: {hp: 99}}
        then:
          - {run: use_weapon, inputs: {attacker: Ada, target: Ogre}}
          - {run: use_weapon, inputs: {attacker: Ada, target: Ogre}}
        dice: [10, 1, 2, 10, 1]
        expect: {Ogre.hp: 97}

  light_weapon:
    label: Light weapon
    description: After attacking, one more blow with the other hand and no damage bonus. With Nick it takes no Bonus Action.
    fields:
      other: {row_of: weapons, default: dagger}
      ready: once_a_turn
    action:
      when: self.actions == 0 and can_act(self)
      message: "{self} must attack first."
      cost:
        ready: 1
        self.bonus_actions: 0 if other.mastery == nick and has(self, weapon_mastery) else 1
      targets: in_reach(self)
      aim: preferred(self, targets)
      steps:
        - call: use_weapon
          with: {attacker: self, weapon: other, damage_bonus: 0}
    examples:
      - name: Nick
        sides:
          us: {Ada: {actions: 0, damage_bonus: 3, features: [light_weapon, weapon_mastery]}}
          them: {Ogre: {hp: 99}}
        then: [{act: light_weapon, by: Ada}]
        dice: [10, 4]
        expect: {Ogre.hp: 95, Ada.bonus_actions: 1}

  evasion:
    label: Evasion
    description: A Dexterity save for half damage takes none if it is made, and half if it is not.
    changes:
      - in: save_or_suffer
        self: target
        after: share
        when: ability == dex and half and can_act(self)
        steps:
          - set:
              spared: saved
              halved: true
            explain: "{self} evades {'all' if saved else 'half'} of it"
    examples:
      - name: Half, on a failed save
        sides:
          us: {Ada: {features: [evasion]}}
        then: [{run: save_for_half, inputs: {targets: [Ada], damage: 8, damage_type: fire, dc: 15}}]
        dice: [2]
        expect: {Ada.hp: 6}

  quick_start:
    label: Quick to act
    description: Advantage on Initiative, from Feral Instinct or Remarkable Athlete.
    changes:
      - in: roll_for_order
        after: advantage
        steps:
          - set:
              advantage: true
    examples:
      - name: The better die
        sides:
          us: {Ada: {features: [quick_start]}}
        then: [{run: roll_for_order, inputs: {who: Ada}}]
        dice: [3, 17]
        expect: {initiative: 17}

  inured:
    label: Resistance
    description: Resistance to one type of damage, which comes with a level.
    fields:
      against: {type: damage_kind, default: fire}
    changes:
      - in: take_damage
        self: target
        after: resists
        when: kind == against
        steps:
          - set:
              resists: true
            explain: false
    examples:
      - name: Half of the fire
        sides:
          us: {Ada: {features: [inured]}}
        then: [{run: deal_damage, inputs: {target: Ada, damage: 9, damage_type: fire}}]
        expect: {Ada.hp: 6}

  unshaken:
    label: Immunity
    description: Immunity to one condition. As an aura, it covers the friends in the same rank too.
    fields:
      against: {type: condition_name, default: frightened}
      is_aura: flag
    changes:
      - in: inflict
        self: friends(target)
        after: immunity
        when: counts_as(condition) == against and (can_act(self) and self.rank == target.rank if is_aura else self == target)
        steps:
          - set:
              immune: true
    examples:
      - name: An aura of courage
        sides:
          us:
            Ada: {features: {unshaken: {is_aura: true}}}
            Bo: {}
          them: {Ogre: {hp: 99}}
        then: [{run: inflict, inputs: {attacker: Ogre, target: Bo, condition: frightened}}]
        expect: {Bo.frightened: false}

  potent_spellcasting:
    label: Potent Spellcasting
    description: A cantrip's damage adds the spellcasting modifier.
    changes:
      - in: cast_spell
        after: bonus
        when: spell_level == 0
        steps:
          - set:
              bonus: bonus + self.spell_bonus
    examples:
      - name: 3 more
        sides:
          us: {Ada: {spell_bonus: 3, features: [potent_spellcasting, sacred_flame]}}
          them: {Ogre: {hp: 99}}
        then: [{act: sacred_flame, by: Ada}]
        dice: [4, 9]
        expect: {Ogre.hp: 92}

  slot_recovery:
    label: Slot recovery
    description: Once a day, a Short Rest gives back slots whose levels add up to half the hero's, the highest first.
    fields:
      uses: once_a_day
    triggers:
      short_rest:
        - set:
            budget: ceil(level(self) / 2) if uses > 0 else 0
            most: "[full(self.slots_1), full(self.slots_2), full(self.slots_3), full(self.slots_4), full(self.slots_5)]"
          explain: false
        - for_each: [5, 4, 3, 2, 1]
          as: level
          explain: false
          do:
            - while: budget >= level and slots_at(self, level) < most[level - 1]
              explain: false
              do:
                - call: change_slots
                  with: {who: self, change: 1}
                - set:
                    budget: budget - level
                    uses: 0
                  explain: false
    examples:
      - name: One slot of level 3
        sides:
          us: {Ada: {level: 5, slots_1: 0/4, slots_3: 0/2, features: [slot_recovery]}}
        then: [{event: short_rest}]
        expect: {Ada.slots_3: 1, Ada.slots_1: 0}
      - name: A level 4 slot and a level 1
        sides:
          us: {Ada: {level: 9, slots_1: 0/4, slots_4: 0/3, features: [slot_recovery]}}
        then: [{event: short_rest}]
        expect: {Ada.slots_4: 1, Ada.slots_1: 1}

  # Barbarian

  rage:
    label: Rage
    description: For the rest of the fight, melee hits do more, weapons do half, and Strength saves have Advantage.
    fields:
      uses:
        type: integer
        default_from: 2 if level(self) < 3 else 3 if level(self) < 6 else 4
        refills: long_rest
    triggers:
      short_rest:
        - set:
            uses: min(uses + 1, full(uses))
    action:
      when: not has(self, raging)
      message: "{self} is raging already."
      cost: {self.bonus_actions: 1, uses: 1}
      wise: is_hard_pressed(self)
      steps:
        - remove: concentrating
          from: self
        - apply: raging
          to: self
          for: 10 minutes
    changes:
      - in: use_weapon
        self: attacker
        after: damage
        when: has(self, raging) and not weapon.ranged
        steps:
          - call: add_damage
            with: {dice: rage_bonus(self), kind: weapon.damage_type}
            explain: Rage adds {rage_bonus(self)}
      - in: take_damage
        self: target
        after: resists
        when: has(self, raging) and can_act(self) and kind in [bludgeoning, piercing, slashing]
        steps:
          - set:
              resists: true
            explain: false
      - in: saving_throw
        before: save
        when: has(self, raging) and ability == str
        steps:
          - set:
              advantage: true
    examples:
      - name: All that it does
        sides:
          us: {Ada: {features: [rage]}}
          them: {Ogre: {hp: 99}}
        then:
          - {act: rage, by: Ada}
          - {run: use_weapon, inputs: {attacker: Ada, target: Ogre}}
          - {run: use_weapon, inputs: {attacker: Ogre, target: Ada}}
          - {run: saving_throw, inputs: {target: Ada, ability: str, dc: 15}}
        dice: [10, 1, 10, 4, 2, 15]
        expect: {Ogre.hp: 96, Ada.hp: 8, saved: true}
      - name: A stun ends it, and a Short Rest gives one use back
        sides:
          us: {Ada: {features: [rage]}}
          them: {Ogre: {hp: 99}}
        then: [{act: rage, by: Ada}, {apply: stunned, to: Ada}, {event: short_rest}]
        expect: {Ada.raging: false, Ada.rage.uses: 2}

  reckless_attack:
    label: Reckless Attack
    description: Advantage on melee attacks, at the price of giving it to every foe. The tactics stop when a quarter of the Hit Points are left.
    action:
      when: can_act(self) and not has(self, reckless)
      wise: len(foes(self)) > 0 and self.hp * (4 if has(self, raging) else 2) > self.max_hp
      steps:
        - apply: reckless
          to: self
    changes:
      - in: use_weapon
        self: "[attacker, target]"
        after: advantage
        when: has(self, reckless) and (self == target or not weapon.ranged)
        steps:
          - set:
              advantage: true
    examples:
      - name: Both ways
        sides:
          us: {Ada: {features: [reckless_attack]}}
          them: {Ogre: {hp: 99}}
        then:
          - {act: reckless_attack, by: Ada}
          - {run: use_weapon, inputs: {attacker: Ada, target: Ogre}}
          - {run: use_weapon, inputs: {attacker: Ogre, target: Ada}}
        dice: [2, 10, 1, 2, 10, 1]
        expect: {Ogre.hp: 98, Ada.hp: 9}

  danger_sense:
    label: Danger Sense
    description: Advantage on Dexterity saves.
    changes:
      - in: saving_throw
        before: save
        when: ability == dex and can_act(self)
        steps:
          - set:
              advantage: true
    examples:
      - name: The better die
        sides:
          us: {Ada: {features: [danger_sense]}}
        then: [{run: saving_throw, inputs: {target: Ada, ability: dex, dc: 15}}]
        dice: [2, 15]
        expect: {saved: true}

  frenzy:
    label: Frenzy
    description: The first reckless hit of a raging turn does more.
    fields:
      ready: once_a_turn
    changes:
      - in: use_weapon
        self: attacker
        after: damage
        when: has(self, raging) and has(self, reckless) and not weapon.ranged
        cost: {ready: 1}
        steps:
          - call: add_damage
            with: {dice: (rage_bonus(self))d6, kind: weapon.damage_type}
    examples:
      - name: Only the first hit
        sides:
          us: {Ada: {conditions: [raging, reckless], features: [frenzy]}}
          them: {Ogre: {hp: 99}}
        then:
          - {run: use_weapon, inputs: {attacker: Ada, target: Ogre}}
          - {run: use_weapon, inputs: {attacker: Ada, target: Ogre}}
        dice: [10, 1, 5, 6, 10, 1]
        expect: {Ogre.hp: 86}

  mindless_rage:
    label: Mindless Rage
    description: A rage shuts out charm and fear.
    changes:
      - in: inflict
        self: target
        after: immunity
        when: has(self, raging) and counts_as(condition) in [charmed, frightened]
        steps:
          - set:
              immune: true
      - in: rage
        at: end
        steps:
          - remove: charmed
            from: self
          - remove: frightened
            from: self
    examples:
      - name: Old fear and new
        sides:
          us: {Ada: {conditions: [frightened], features: [rage, mindless_rage]}}
          them: {Ogre: {hp: 99}}
        then:
          - {act: rage, by: Ada}
          - {run: inflict, inputs: {attacker: Ogre, target: Ada, condition: frightened}}
        expect: {Ada.frightened: false}

  brutal_strike:
    label: Brutal Strike
    description: One reckless attack a turn gives up its Advantage for 1d10 more damage.
    fields:
      ready: once_a_turn
      brutal: {type: flag, advanced: true}
    changes:
      - in: use_weapon
        self: attacker
        before: attack_roll
        when: has(self, reckless) and not weapon.ranged and not disadvantage
        cost: {ready: 1}
        ask: Give up Advantage for a Brutal Strike?
        wise: target.ac - self.attack_bonus <= 7
        steps:
          - set:
              advantage: false
              brutal: true
      - in: use_weapon
        self: attacker
        before: miss
        when: brutal
        steps:
          - set:
              brutal: hit
            explain: false
      - in: use_weapon
        self: attacker
        after: damage
        when: brutal
        steps:
          - set:
              brutal: false
            explain: false
          - call: add_damage
            with: {dice: 1d10, kind: weapon.damage_type}
    examples:
      - name: One die to hit, and one more for damage
        sides:
          us: {Ada: {attack_bonus: 5, conditions: [reckless], features: [reckless_attack, brutal_strike]}}
          them: {Ogre: {hp: 99}}
        then: [{run: use_weapon, inputs: {attacker: Ada, target: Ogre}}]
        dice: [10, 1, 10]
        expect: {Ogre.hp: 88}

  retaliation:
    label: Retaliation
    description: A blow in return for a melee hit.
    changes:
      - in: use_weapon
        self: target
        after: harm
        when: close and damage > 0 and can_act(self) and attacker in in_range(self)
        cost: {self.reactions: 1}
        ask: Strike back?
        steps:
          - call: strike_back
            with: {who: self, foe: attacker}
    examples:
      - name: Blow for blow
        sides:
          us: {Ada: {features: [retaliation]}}
          them: {Ogre: {hp: 99}}
        then: [{run: use_weapon, inputs: {attacker: Ogre, target: Ada}}]
        dice: [10, 1, 10, 4]
        expect: {Ogre.hp: 95}

  # Bard

  bardic_inspiration:
    label: Bardic Inspiration
    description: A friend gets a die, for an attack roll or a save that falls short. From level 5 a Short Rest gives the dice back.
    triggers:
      short_rest:
        - set:
            self.inspiration: full(self.inspiration) if level(self) >= 5 else self.inspiration
    action:
      cost: {self.bonus_actions: 1, self.inspiration: 1}
      targets: "[ally for ally in allies(self) if can_act(ally) and not has(ally, inspired)]"
      aim: strongest(front_line(targets))
      wise: is_hard_pressed(self) and (self.inspiration > 2 or not has(self, cutting_words))
      steps:
        - apply: inspired
          to: target
          for: 1 hour
          with: {die: inspiration_die(self)}
    examples:
      - name: It saves an attack
        sides:
          us:
            Ada: {inspiration: 1, features: [bardic_inspiration]}
            Bo: {}
          them: {Ogre: {hp: 99}}
        then: [{act: bardic_inspiration, by: Ada}, {run: use_weapon, inputs: {attacker: Bo, target: Ogre}}]
        dice: [7, 3, 4]
        expect: {Ogre.hp: 95}
      - name: It saves a save, and comes back
        sides:
          us:
            Ada: {level: 5, inspiration: 1, features: [bardic_inspiration]}
            Bo: {}
          them: {Ogre: {hp: 99}}
        then:
          - {act: bardic_inspiration, by: Ada}
          - {run: saving_throw, inputs: {target: Bo, ability: wis, dc: 15}}
          - {event: short_rest}
        dice: [7, 8]
        expect: {saved: true, Ada.inspiration: 1}

  cutting_words:
    label: Cutting Words
    description: A die of Bardic Inspiration is taken from a foe's attack roll.
    changes:
      - in: use_weapon
        self: friends(target)
        after: to_hit
        when: hit and natural != 20
        cost: {self.reactions: 1, self.inspiration: 1}
        ask: "{total} hits {target}. Use Cutting Words?"
        wise: total - max_roll(inspiration_die(self)) / 2 < target.ac
        steps:
          - set:
              total: total - roll(inspiration_die(self))
              hit: total >= target.ac
    examples:
      - name: For a friend
        sides:
          us:
            Ada: {inspiration: 1, features: [cutting_words]}
            Bo: {}
          them: {Ogre: {hp: 99}}
        then: [{run: use_weapon, inputs: {attacker: Ogre, target: Bo}}]
        dice: [12, 3]
        expect: {Bo.hp: 10, Ada.inspiration: 0}

  # Cleric

  channel_divinity:
    label: Channel Divinity
    description: A Short Rest gives back one use.
    triggers:
      short_rest:
        - set:
            self.channel_divinity: min(self.channel_divinity + 1, full(self.channel_divinity))
    examples:
      - name: One of two
        sides:
          us: {Ada: {channel_divinity: 0/2, features: [channel_divinity]}}
        then: [{event: short_rest}]
        expect: {Ada.channel_divinity: 1}

  divine_spark:
    label: Divine Spark
    description: A little healing, which the tactics keep for the fallen.
    action:
      cost: {self.actions: 1, self.channel_divinity: 1}
      targets: allies(self)
      aim: sorted_by(targets, hp)
      wise: needs_healing(target)
      steps:
        - call: heal
          with:
            amount: (2 if level(self) >= 7 else 1)d8 + self.spell_bonus
    examples:
      - name: Up again
        sides:
          us:
            Ada: {channel_divinity: 1, spell_bonus: 3, features: [divine_spark]}
            Bo: {hp: 0, max_hp: 40, conditions: [dying]}
        then: [{act: divine_spark, by: Ada}]
        dice: [4]
        expect: {Bo.hp: 7}

  turn_undead:
    label: Turn Undead
    description: The Undead cower until they are hurt. From level 5 they are seared first.
    action:
      cost: {self.actions: 1, self.channel_divinity: 1}
      targets: "[foe for foe in foes(self) if foe.creature_type == undead and not has(foe, turned)]"
      up_to: caught_by(emanation, 30)
      wise: len(targets) >= 2
      steps:
        - call: force_save
          with:
            attacker: self
            ability: wis
            dc: self.spell_dc
            damage: (max(1, self.spell_bonus) if level(self) >= 5 else 0)d8
            damage_type: radiant
            half: false
            magical: true
        - apply: turned
          to: living(failed)
          for: 1 minute
          by: self
    examples:
      - name: Seared and turned
        sides:
          us: {Ada: {level: 5, channel_divinity: 1, spell_bonus: 2, features: [turn_undead]}}
          them: {Wight: {hp: 60, creature_type: undead}}
        then: [{act: turn_undead, by: Ada}]
        dice: [3, 4, 9]
        expect: {Wight.hp: 53, Wight.incapacitated: true}
      - name: It ends when the cleric is stunned
        sides:
          us: {Ada: {channel_divinity: 1, features: [turn_undead]}}
          them: {Wight: {hp: 60, creature_type: undead}}
        then: [{act: turn_undead, by: Ada}, {apply: stunned, to: Ada}]
        dice: [9]
        expect: {Wight.conditions: []}

  preserve_life:
    label: Preserve Life
    description: Five Hit Points a level, shared among the Bloodied, who are raised to half at most.
    action:
      cost: {self.actions: 1, self.channel_divinity: 1}
      targets: "[each for each in friends(self) if each.hp < each.max_hp // 2]"
      up_to: 6
      aim: sorted_by(targets, hp)
      wise: count([each.hp for each in targets], 0) >= 2 or (len(targets) >= 2 and sum([each.max_hp // 2 - each.hp for each in targets]) >= 5 * level(self))
      steps:
        - set:
            pool: 5 * level(self)
            waiting: len(targets)
          explain: false
        - for_each: strongest(targets)
          as: target
          explain: false
          do:
            - call: heal
              with:
                amount: min(pool // waiting, target.max_hp // 2 - target.hp)
            - set:
                pool: pool - healed
                waiting: waiting - 1
              explain: false
    examples:
      - name: What one cannot take goes to the other
        sides:
          us:
            Ada: {level: 3, hp: 3, max_hp: 10, channel_divinity: 1, features: [preserve_life]}
            Bo: {hp: 0, max_hp: 40, conditions: [dying]}
        then: [{act: preserve_life, by: Ada}]
        expect: {Ada.hp: 5, Bo.hp: 13}

  disciple_of_life:
    label: Disciple of Life
    description: Healing spells restore 2 more, and the slot's level too.
    changes:
      - in: heal_by_spell
        after: roll
        steps:
          - set:
              restored: restored + 2 + slot
            explain: That heals {2 + slot} more
    examples:
      - name: 3 more at level 1
        sides:
          us:
            Ada: {slots_1: 1, features: [healing_word, disciple_of_life]}
            Bo: {hp: 0, max_hp: 40, conditions: [dying]}
        then: [{act: healing_word, by: Ada}]
        dice: [1, 2]
        expect: {Bo.hp: 6}

  blessed_healer:
    label: Blessed Healer
    description: Healing another with a spell heals the caster by 2 and the slot's level.
    changes:
      - in: heal_by_spell
        after: heal
        when: targets != [self]
        steps:
          - call: heal
            with: {target: self, amount: 2 + slot}
    examples:
      - name: 3 at level 1
        sides:
          us:
            Ada: {hp: 1, max_hp: 9, slots_1: 1, features: [healing_word, blessed_healer]}
            Bo: {hp: 0, max_hp: 40, conditions: [dying]}
        then: [{act: healing_word, by: Ada}]
        dice: [1, 2]
        expect: {Ada.hp: 4}

  # Druid

  lands_aid:
    label: Land's Aid
    description: A use of Wild Shape, spent on thorns for foes and flowers for the friend who is worst off.
    fields:
      uses: {type: integer, default_from: 3 if level(self) >= 6 else 2, refills: long_rest}
      power: {type: dice, default_from: (3 if level(self) >= 10 else 2)d6}
    triggers:
      short_rest:
        - set:
            uses: min(uses + 1, full(uses))
    action:
      cost: {self.actions: 1, uses: 1}
      targets: in_range(self)
      up_to: caught_by(sphere, 10)
      aim: bunched(targets)
      wise: any([is_bloodied(each) for each in friends(self)])
      steps:
        - call: force_save
          with: {attacker: self, ability: con, dc: self.spell_dc, damage: power, damage_type: necrotic, magical: true}
        - call: heal
          with:
            target: lowest_by([each for each in friends(self) if is_bloodied(each)] or friends(self), hp)
            amount: power
    examples:
      - name: Both at once
        sides:
          us:
            Ada: {features: [lands_aid]}
            Bo: {hp: 0, max_hp: 40, conditions: [dying]}
          them: {Ogre: {hp: 99}}
        then: [{act: lands_aid, by: Ada}, {event: short_rest}]
        dice: [1, 2, 9, 3, 4]
        expect: {Ogre.hp: 96, Bo.hp: 7, Ada.lands_aid.uses: 2}

  circle_fireball:
    label: Fireball
    like: fireball
    description: The spell. From level 6, Natural Recovery casts it once a day with no slot.
    fields:
      uses: {type: integer, default_from: 1 if level(self) >= 6 else 0, refills: long_rest}
    examples:
      - name: The slot is kept
        sides:
          us: {Ada: {level: 6, slots_3: 1, features: [circle_fireball]}}
          them: {Ogre: {hp: 99}}
        then: [{act: circle_fireball, by: Ada}]
        dice: [1, 1, 1, 1, 1, 1, 1, 1, 9]
        expect: {Ogre.hp: 91, Ada.slots_3: 1}

  # Fighter

  second_wind:
    label: Second Wind
    description: The fighter heals 1d10 and their level.
    fields:
      uses:
        type: integer
        default_from: 2 if level(self) < 4 else 3 if level(self) < 10 else 4
        refills: long_rest
    triggers:
      short_rest:
        - set:
            uses: min(uses + 1, full(uses))
    action:
      cost: {self.bonus_actions: 1, uses: 1}
      wise: is_bloodied(self) and (len(foes(self)) > 0 or needs_healing(self))
      steps:
        - call: heal
          with: {target: self, amount: 1d10 + level(self)}
    examples:
      - name: It comes back after a Short Rest
        sides:
          us: {Ada: {level: 3, hp: 1, max_hp: 30, hit_dice: 0, features: [second_wind]}}
          them: {Ogre: {hp: 99}}
        then: [{act: second_wind, by: Ada}, {event: short_rest}]
        dice: [5]
        expect: {Ada.hp: 9, Ada.second_wind.uses: 2}

  action_surge:
    label: Action Surge
    description: One more action, once between rests.
    fields:
      uses: {type: integer, default: 1, refills: [short_rest, long_rest]}
    action:
      when: can_act(self)
      cost: {uses: 1}
      wise: self.actions == 0 and total_hp(foes(self)) >= 5 + 4 * level(self)
      steps:
        - set:
            self.actions: base(self.actions) + 1
    examples:
      - name: Two attacks in a turn
        sides:
          us: {Ada: {features: [attack_action, action_surge]}}
          them: {Ogre: {hp: 99}}
        then: [{run: take_turn, inputs: {who: Ada}}]
        dice: [10, 1, 10, 2]
        expect: {Ogre.hp: 96}

  improved_critical:
    label: Improved Critical
    description: A 19 is a Critical Hit too.
    changes:
      - in: use_weapon
        self: attacker
        before: miss
        when: natural == 19 and not spell
        steps:
          - set:
              hit: true
      - in: use_weapon
        self: attacker
        after: critical
        when: natural == 19 and not spell
        steps:
          - set:
              critical: true
    examples:
      - name: Against any armour
        sides:
          us: {Ada: {features: [improved_critical]}}
          them: {Ogre: {hp: 99, ac: 25}}
        then: [{run: use_weapon, inputs: {attacker: Ada, target: Ogre}}]
        dice: [19, 1, 2]
        expect: {Ogre.hp: 96}

  great_weapon_fighting:
    label: Great Weapon Fighting
    description: A two-handed weapon's damage dice count as 3 at the least.
    changes:
      - in: use_weapon
        self: attacker
        before: damage
        when: weapon in [glaive, greataxe, greatclub, greatsword, halberd, maul, pike]
        steps:
          - set:
              weapon.damage: at_least_three(weapon.damage)
            explain: false
    examples:
      - name: A 1 is a 3, in a Critical Hit too
        sides:
          us: {Ada: {weapon: greatsword, features: [great_weapon_fighting]}}
          them: {Ogre: {hp: 99}}
        then: [{run: use_weapon, inputs: {attacker: Ada, target: Ogre}}]
        dice: [20, 1, 5, 2, 6]
        expect: {Ogre.hp: 82}

  indomitable:
    label: Indomitable
    description: Once a day, a failed save is rolled again with the fighter's level added.
    fields:
      uses: once_a_day
    changes:
      - in: saving_throw
        after: result
        when: not saved
        cost: {uses: 1}
        ask: "{total} fails. Roll again, with Indomitable?"
        wise: ability in [int, wis, cha] or is_bloodied(self)
        steps:
          - call: roll_d20
            with:
              who: self
              bonus: self.saves[ability] + aura + level(self)
            as: again
          - set:
              saved: again.total >= dc
    examples:
      - name: At level 9
        sides:
          us: {Ada: {level: 9, features: [indomitable]}}
        then: [{run: saving_throw, inputs: {target: Ada, ability: wis, dc: 15}}]
        dice: [2, 6]
        expect: {saved: true}

  heroic_warrior:
    label: Heroic Warrior
    description: "Heroic Inspiration each turn. Ruling: it is spent on rolling a missed attack again."
    fields:
      ready: once_a_turn
    changes:
      - in: use_weapon
        self: attacker
        after: to_hit
        when: not hit
        cost: {ready: 1}
        ask: "{total} misses. Roll again?"
        steps:
          - set:
              reroll: 1d20
          - set:
              total: total - natural + reroll
              natural: reroll
            explain: That makes {total}
          - set:
              hit: natural == 20 or (natural != 1 and total >= target.ac)
    examples:
      - name: A second chance
        sides:
          us: {Ada: {features: [heroic_warrior]}}
          them: {Ogre: {hp: 99}}
        then: [{run: use_weapon, inputs: {attacker: Ada, target: Ogre}}]
        dice: [2, 10, 4]
        expect: {Ogre.hp: 95}

  # Monk

  martial_arts:
    label: Martial Arts
    description: An Unarmed Strike as a Bonus Action.
    action:
      cost: {self.bonus_actions: 1}
      targets: in_reach(self)
      aim: preferred(self, targets)
      steps:
        - call: unarmed_strike
          with: {attacker: self}
    examples:
      - name: A d6 at first
        sides:
          us: {Ada: {features: [martial_arts]}}
          them: {Ogre: {hp: 99}}
        then: [{act: martial_arts, by: Ada}]
        dice: [10, 6]
        expect: {Ogre.hp: 93}

  flurry_of_blows:
    label: Flurry of Blows
    description: Two Unarmed Strikes, or three from level 10. From level 3, Open Hand Technique lets each topple its target.
    action:
      cost: {self.bonus_actions: 1, self.focus: 1}
      targets: in_reach(self)
      aim: preferred(self, targets)
      wise: total_hp(foes(self)) > 8
      steps:
        - id: strikes
          repeat: 3 if level(self) >= 10 else 2
          explain: false
          do:
            - call: next_target
              with: {who: self}
              as: next
              explain: false
            - stop: next.target == none
              explain: false
            - call: unarmed_strike
              with: {attacker: self, target: next.target}
            - if: hit and level(self) >= 3
              explain: false
              then:
                - call: knock_down
                  with:
                    attacker: self
                    target: next.target
                    ability: dex
                    dc: 8 + self.proficiency + modifier(self.scores.wis)
    examples:
      - name: The first blow topples, and the second has Advantage
        sides:
          us: {Ada: {level: 3, focus: 1, features: [flurry_of_blows]}}
          them: {Ogre: {hp: 99}}
        then: [{act: flurry_of_blows, by: Ada}]
        dice: [10, 1, 9, 2, 3]
        expect: {Ogre.hp: 98, Ogre.prone: true}
      - name: No blow is wasted
        sides:
          us: {Ada: {focus: 1, features: [flurry_of_blows]}}
          them: {Rat: {hp: 1, monster: true}}
        then: [{act: flurry_of_blows, by: Ada}]
        dice: [10, 1]
        expect: {Rat.dead: true}

  uncanny_metabolism:
    label: Uncanny Metabolism
    description: Once a day, rolling Initiative gives back all Focus Points and some Hit Points.
    fields:
      uses: once_a_day
    changes:
      - in: roll_for_order
        at: start
        when: can_act(self) and self.focus * 2 < full(self.focus)
        cost: {uses: 1}
        steps:
          - set:
              self.focus: full(self.focus)
          - call: heal
            with:
              target: self
              amount: martial_arts_die(self) + level(self)
    examples:
      - name: When the focus has run low
        sides:
          us: {Ada: {level: 2, hp: 1, max_hp: 20, focus: 0/2, features: [uncanny_metabolism]}}
        then: [{run: roll_for_order, inputs: {who: Ada}}]
        dice: [4, 10]
        expect: {Ada.focus: 2, Ada.hp: 7}

  deflect_attacks:
    label: Deflect Attacks
    description: A weapon's hit does 1d10, the Dexterity modifier and the monk's level less.
    changes:
      - in: use_weapon
        self: target
        before: harm
        when: any([part.damage_type in [bludgeoning, piercing, slashing] for part in rolls])
        cost: {self.reactions: 1}
        ask: Deflect {so_far(rolls)} damage?
        steps:
          - set:
              deflected: 1d10 + modifier(self.scores.dex) + level(self)
          - call: lessen
            with:
              by: max(0, deflected)
            explain: That leaves {so_far(rolls)} damage
    examples:
      - name: All but 1
        sides:
          us: {Ada: {features: [deflect_attacks]}}
          them: {Ogre: {hp: 99}}
        then: [{run: use_weapon, inputs: {attacker: Ogre, target: Ada}}]
        dice: [10, 4, 2]
        expect: {Ada.hp: 9}

  stunning_strike:
    label: Stunning Strike
    description: Once a turn, a hit stuns. A foe who saves is still left open to the next attack.
    fields:
      ready: once_a_turn
    changes:
      - in: use_weapon
        self: attacker
        after: harm
        when: close and target.hp > 0
        cost: {ready: 1, self.focus: 1}
        ask: Try to stun {target}?
        wise: target.hp >= 30 and not has(target, stunned) and stunned not in target.condition_immunities
        steps:
          - call: force_save
            with:
              targets: "[target]"
              ability: con
              dc: 8 + self.proficiency + modifier(self.scores.wis)
              damage: 0
            as: shock
          - call: inflict
            with:
              condition: stunned if shock.failed else exposed
              lasts: source_turn_start
    examples:
      - name: A failed save
        sides:
          us: {Ada: {focus: 1, features: [stunning_strike]}}
          them: {Ogre: {hp: 99}}
        then: [{run: use_weapon, inputs: {attacker: Ada, target: Ogre}}]
        dice: [10, 1, 9]
        expect: {Ogre.stunned: true}

  wholeness_of_body:
    label: Wholeness of Body
    description: The monk heals a Martial Arts die and their Wisdom modifier.
    fields:
      uses:
        type: integer
        default_from: max(1, modifier(self.scores.wis))
        refills: long_rest
    action:
      cost: {self.bonus_actions: 1, uses: 1}
      wise: needs_healing(self) or (self.hp * 4 <= self.max_hp and len(foes(self)) > 0)
      steps:
        - call: heal
          with:
            target: self
            amount: martial_arts_die(self) + modifier(self.scores.wis)
    examples:
      - name: A little
        sides:
          us: {Ada: {hp: 1, max_hp: 20, scores: {wis: 14}, features: [wholeness_of_body]}}
        then: [{act: wholeness_of_body, by: Ada}]
        dice: [4]
        expect: {Ada.hp: 7}

  self_restoration:
    label: Self-Restoration
    description: As each turn ends, the monk throws off charm, fear or poison.
    triggers:
      turn_end:
        - for_each: "[each for each in ['charmed', 'frightened', 'poisoned'] if has(self, each)][:1]"
          as: condition
          explain: false
          do:
            - remove: condition
    examples:
      - name: One at a time
        sides:
          us: {Ada: {conditions: [frightened, poisoned], features: [self_restoration]}}
          them: {Ogre: {hp: 99}}
        then: [{next: 2}]
        expect: {Ada.conditions: [poisoned]}

  # Paladin

  lay_on_hands:
    label: Lay On Hands
    description: A pool of healing. The tactics raise the fallen, or a paladin who is nearly down, until they are no longer Bloodied.
    fields:
      pool: {type: integer, default_from: 5 * level(self), refills: long_rest}
    action:
      when: pool > 0
      message: "{self} has no healing left."
      cost: {self.bonus_actions: 1}
      targets: friends(self)
      aim: neediest([each for each in targets if each == self or needs_healing(each)])
      wise: target.hp * 4 <= target.max_hp or needs_healing(target)
      steps:
        - ask: How many Hit Points?
          as: healing_touch
          who: self
          type: integer
          min: 1
          default: clamp(target.max_hp // 2 + 1 - target.hp, 1, pool)
        - call: heal
          with:
            amount: min(healing_touch, pool)
        - set:
            pool: pool - healed
    examples:
      - name: To just over half
        sides:
          us:
            Ada: {level: 5, features: [lay_on_hands]}
            Bo: {hp: 0, max_hp: 40, conditions: [dying]}
        then: [{act: lay_on_hands, by: Ada}]
        expect: {Bo.hp: 21, Ada.lay_on_hands.pool: 4}

  sacred_weapon:
    label: Sacred Weapon
    description: For the rest of the fight, melee attack rolls add the Charisma modifier, and do radiant damage where that is better.
    action:
      when: can_act(self) and not has(self, hallowed)
      cost: {self.channel_divinity: 1}
      wise: is_hard_pressed(self)
      steps:
        - apply: hallowed
          to: self
          for: 10 minutes
    changes:
      - in: use_weapon
        self: attacker
        before: attack_roll
        when: has(self, hallowed) and not weapon.ranged and not spell
        steps:
          - set:
              modifier: modifier + max(1, modifier(self.scores.cha))
            explain: Sacred Weapon adds {max(1, modifier(self.scores.cha))} to the attack roll
          - set:
              weapon.damage_type: radiant if weapon.damage_type in target.resistances + target.immunities else weapon.damage_type
            explain: false
    examples:
      - name: It hits, and passes a Resistance
        sides:
          us: {Ada: {channel_divinity: 1, scores: {cha: 16}, features: [sacred_weapon]}}
          them: {Ogre: {hp: 99, resistances: [bludgeoning]}}
        then: [{act: sacred_weapon, by: Ada}, {run: use_weapon, inputs: {attacker: Ada, target: Ogre}}]
        dice: [7, 4]
        expect: {Ogre.hp: 95}

  aura_of_protection:
    label: Aura of Protection
    description: Those in the paladin's rank add the paladin's Charisma modifier to their saves.
    changes:
      - in: saving_throw
        self: friends(target)
        after: aura
        when: can_act(self) and self.rank == target.rank
        steps:
          - set:
              aura: max(aura, modifier(self.scores.cha), 1)
            explain: "{self}'s aura adds {aura}"
      - in: death_save
        self: allies(target)
        after: aura
        when: can_act(self) and self.rank == target.rank
        steps:
          - set:
              aura: max(aura, modifier(self.scores.cha), 1)
            explain: "{self}'s aura adds {aura}"
    examples:
      - name: For a friend
        sides:
          us:
            Ada: {scores: {cha: 16}, features: [aura_of_protection]}
            Bo: {}
        then: [{run: saving_throw, inputs: {target: Bo, ability: wis, dc: 15}}]
        dice: [12]
        expect: {saved: true}
      - name: For the dying too
        sides:
          us:
            Ada: {scores: {cha: 16}, features: [aura_of_protection]}
            Bo: {hp: 0, max_hp: 9, conditions: [dying]}
        then: [{run: death_save, inputs: {target: Bo}}]
        dice: [7]
        expect: {Bo.dying.successes: 1}

  # Ranger

  favored_enemy:
    label: Hunter's Mark
    like: hunters_mark
    description: The spell, with a few castings a day that need no slot.
    fields:
      uses: {type: integer, default_from: self.proficiency, refills: long_rest}
    examples:
      - name: Three at level 5
        sides:
          us: {Ada: {level: 5, features: [favored_enemy]}}
          them: {Ogre: {hp: 99}}
        then: [{act: favored_enemy, by: Ada}]
        expect: {Ada.favored_enemy.uses: 2}

  colossus_slayer:
    label: Colossus Slayer
    description: Once a turn, a weapon does 1d8 more to a foe who is already hurt.
    fields:
      ready: once_a_turn
    changes:
      - in: use_weapon
        self: attacker
        after: damage
        when: not spell and target.hp < target.max_hp
        cost: {ready: 1}
        steps:
          - call: add_damage
            with: {dice: 1d8, kind: weapon.damage_type}
    examples:
      - name: The second hit
        sides:
          us: {Ada: {features: [colossus_slayer]}}
          them: {Ogre: {hp: 99}}
        then:
          - {run: use_weapon, inputs: {attacker: Ada, target: Ogre}}
          - {run: use_weapon, inputs: {attacker: Ada, target: Ogre}}
        dice: [10, 1, 10, 1, 8]
        expect: {Ogre.hp: 89}

  multiattack_defense:
    label: Multiattack Defense
    description: A foe who hits the ranger has Disadvantage on their other attacks at the ranger that turn.
    changes:
      - in: use_weapon
        self: target
        after: disadvantage
        when: has(attacker, seen_through) and attacker.seen_through.foe == self
        steps:
          - set:
              disadvantage: true
      - in: use_weapon
        self: target
        after: harm
        when: not has(attacker, seen_through)
        steps:
          - apply: seen_through
            to: attacker
            with: {foe: self}
    examples:
      - name: The second blow misses
        sides:
          us: {Ada: {features: [multiattack_defense]}}
          them: {Ogre: {hp: 99}}
        then:
          - {run: use_weapon, inputs: {attacker: Ogre, target: Ada}}
          - {run: use_weapon, inputs: {attacker: Ogre, target: Ada}}
        dice: [10, 1, 19, 2]
        expect: {Ada.hp: 9}

  # Rogue

  sneak_attack:
    label: Sneak Attack
    description: Once a turn, a Finesse or ranged hit does more, given Advantage or a friend in the front rank.
    fields:
      dice: {type: dice, default_from: (ceil(level(self) / 2))d6}
      ready: once_a_turn
    changes:
      - in: use_weapon
        self: attacker
        after: damage
        when: not spell and (weapon.finesse or weapon.ranged) and (advantage > disadvantage or (advantage == disadvantage and has_help(self)))
        cost: {ready: 1}
        steps:
          - call: add_damage
            with: {kind: weapon.damage_type}
    examples:
      - name: With a friend to distract the foe
        sides:
          us:
            Ada: {level: 3, weapon: dagger, features: [sneak_attack]}
            Bo: {}
          them: {Ogre: {hp: 99}}
        then: [{run: use_weapon, inputs: {attacker: Ada, target: Ogre}}]
        dice: [10, 1, 5, 6]
        expect: {Ogre.hp: 87}
      - name: Not alone
        sides:
          us: {Ada: {weapon: dagger, features: [sneak_attack]}}
          them: {Ogre: {hp: 99}}
        then: [{run: use_weapon, inputs: {attacker: Ada, target: Ogre}}]
        dice: [10, 1]
        expect: {Ogre.hp: 98}

  steady_aim:
    label: Steady Aim
    description: Standing still gives Advantage on the next attack.
    action:
      cost: {self.bonus_actions: 1}
      wise: self.actions > 0 and len(foes(self)) > 0
      steps:
        - apply: aiming
          to: self
    changes:
      - in: use_weapon
        self: attacker
        after: advantage
        when: has(self, aiming)
        steps:
          - set:
              advantage: true
          - remove: aiming
            from: self
    examples:
      - name: The better die
        sides:
          us: {Ada: {features: [steady_aim]}}
          them: {Ogre: {hp: 99}}
        then: [{act: steady_aim, by: Ada}, {run: use_weapon, inputs: {attacker: Ada, target: Ogre}}]
        dice: [2, 10, 4]
        expect: {Ogre.hp: 95}

  uncanny_dodge:
    label: Uncanny Dodge
    description: A hit does half its damage.
    changes:
      - in: use_weapon
        self: target
        before: harm
        when: not has(self, blinded) and not has(attacker, invisible)
        cost: {self.reactions: 1}
        ask: Halve {so_far(rolls)} damage?
        steps:
          - set:
              halved: true
            explain: false
    examples:
      - name: Only once a round
        sides:
          us: {Ada: {features: [uncanny_dodge]}}
          them: {Ogre: {hp: 99}}
        then:
          - {run: use_weapon, inputs: {attacker: Ogre, target: Ada}}
          - {run: use_weapon, inputs: {attacker: Ogre, target: Ada}}
        dice: [10, 4, 10, 4]
        expect: {Ada.hp: 4}

  # Sorcerer

  innate_sorcery:
    label: Innate Sorcery
    description: For a minute, spells are harder to save against, and their attacks have Advantage.
    fields:
      uses: {type: integer, default: 2, refills: long_rest}
    action:
      when: not has(self, surging)
      cost: {self.bonus_actions: 1, uses: 1}
      wise: is_hard_pressed(self)
      steps:
        - apply: surging
          to: self
          for: 1 minute
    changes:
      - in: use_weapon
        self: attacker
        after: advantage
        when: spell and has(self, surging)
        steps:
          - set:
              advantage: true
    examples:
      - name: Both effects
        sides:
          us: {Ada: {features: [innate_sorcery, fire_bolt]}}
          them: {Ogre: {hp: 99}}
        then: [{act: innate_sorcery, by: Ada}, {act: fire_bolt, by: Ada}]
        dice: [2, 10, 4]
        expect: {Ogre.hp: 95, Ada.spell_dc: 11}

  font_of_magic:
    label: Font of Magic
    description: Sorcery Points become a spell slot. The tactics make the best that they can, up to level 3, once none as good is left.
    fields:
      points: {type: integer, default_from: level(self), refills: long_rest, label: Sorcery Points}
    action:
      when: points >= 2
      message: "{self} has too few Sorcery Points."
      cost: {self.bonus_actions: 1}
      wise: slot_for(self, 3 if points >= 5 else 2 if points >= 3 else 1) == 0 and is_hard_pressed(self)
      steps:
        - set:
            made: 3 if points >= 5 else 2 if points >= 3 else 1
            points: points - [2, 3, 5][made - 1]
        - call: change_slots
          with: {who: self, level: made, change: 1}
    examples:
      - name: Three points for a level 2 slot
        sides:
          us: {Ada: {level: 4, features: [font_of_magic]}}
          them: {Ogre: {hp: 99}}
        then: [{act: font_of_magic, by: Ada}]
        expect: {Ada.slots_2: 1, Ada.font_of_magic.points: 1}

  sorcerous_restoration:
    label: Sorcerous Restoration
    description: Once a day, a Short Rest gives back a Sorcery Point for every two levels.
    fields:
      uses: once_a_day
    triggers:
      short_rest:
        - if: uses > 0 and has(self, font_of_magic) and self.font_of_magic.points + level(self) // 2 <= level(self)
          explain: false
          then:
            - set:
                self.font_of_magic.points: self.font_of_magic.points + level(self) // 2
                uses: uses - 1
    examples:
      - name: Only the first rest
        sides:
          us: {Ada: {level: 5, features: {font_of_magic: {points: 0/5}, sorcerous_restoration: {}}}}
        then: [{event: short_rest}, {event: short_rest}]
        expect: {Ada.font_of_magic.points: 2}

  elemental_affinity:
    label: Elemental Affinity
    description: Spells of one type add the spellcasting modifier to a roll of their damage.
    fields:
      element: {type: damage_kind, default: fire}
    changes:
      - in: cast_spell
        after: bonus
        when: damage_type == element
        steps:
          - set:
              bonus: bonus + self.spell_bonus
    examples:
      - name: 3 more fire
        sides:
          us: {Ada: {spell_bonus: 3, features: [elemental_affinity, fire_bolt]}}
          them: {Ogre: {hp: 99}}
        then: [{act: fire_bolt, by: Ada}]
        dice: [10, 4]
        expect: {Ogre.hp: 92}

  # Warlock

  pact_magic:
    label: Pact Magic
    description: A Short Rest gives back every spell slot.
    triggers:
      short_rest:
        - set:
            self.slots_1: full(self.slots_1)
            self.slots_2: full(self.slots_2)
            self.slots_3: full(self.slots_3)
            self.slots_4: full(self.slots_4)
            self.slots_5: full(self.slots_5)
    examples:
      - name: Both come back
        sides:
          us: {Ada: {slots_3: 0/2, features: [pact_magic]}}
        then: [{event: short_rest}]
        expect: {Ada.slots_3: 2}

  magical_cunning:
    label: Magical Cunning
    description: "Once a day, a short rite gives back a slot. Ruling: a warlock who has none has held it before Initiative is rolled."
    fields:
      uses: once_a_day
    changes:
      - in: roll_for_order
        at: start
        when: can_act(self) and slot_for(self, 1) == 0
        cost: {uses: 1}
        steps:
          - call: change_slots
            with: {who: self, level: ceil(level(self) / 2), change: 1}
    examples:
      - name: One of two
        sides:
          us: {Ada: {level: 5, slots_3: 0/2, features: [magical_cunning]}}
        then: [{run: roll_for_order, inputs: {who: Ada}}]
        dice: [10]
        expect: {Ada.slots_3: 1}

  agonizing_blast:
    label: Agonizing Blast
    description: Each beam of Eldritch Blast adds the spellcasting modifier.
    changes:
      - in: use_weapon
        self: attacker
        before: damage
        when: cantrip and weapon.damage_type == force
        steps:
          - set:
              damage_bonus: self.spell_bonus
            explain: false
    examples:
      - name: Both beams
        sides:
          us: {Ada: {level: 5, spell_bonus: 4, features: [agonizing_blast, eldritch_blast]}}
          them: {Ogre: {hp: 99}}
        then: [{act: eldritch_blast, by: Ada}]
        dice: [10, 1, 10, 1]
        expect: {Ogre.hp: 89}

  dark_ones_blessing:
    label: Dark One's Blessing
    description: Felling a foe gives Temporary Hit Points.
    changes:
      - in: lose_hit_points
        self: attacker
        after: record
        when: target.hp == 0 and not was_down and side(target) != side(self)
        steps:
          - call: give_temp_hp
            with:
              target: self
              amount: max(1, self.spell_bonus + level(self))
    examples:
      - name: Level and modifier
        sides:
          us: {Ada: {level: 3, spell_bonus: 3, features: [dark_ones_blessing]}}
          them: {Rat: {hp: 1}}
        then: [{run: use_weapon, inputs: {attacker: Ada, target: Rat}}]
        dice: [10, 1]
        expect: {Ada.temp_hp: 6}

  dark_ones_own_luck:
    label: Dark One's Own Luck
    description: 1d10 is added to a save that falls short.
    fields:
      uses:
        type: integer
        default_from: max(1, modifier(self.scores.cha))
        refills: long_rest
    changes:
      - in: saving_throw
        after: result
        when: not saved
        cost: {uses: 1}
        ask: "{total} fails. Add 1d10?"
        wise: dc - total <= 6
        steps:
          - set:
              total: total + 1d10
              saved: total >= dc
    examples:
      - name: Just enough
        sides:
          us: {Ada: {features: [dark_ones_own_luck]}}
        then: [{run: saving_throw, inputs: {target: Ada, ability: dex, dc: 15}}]
        dice: [10, 5]
        expect: {saved: true}

  # Wizard

  potent_cantrip:
    label: Potent Cantrip
    description: A cantrip's attack that misses still does half its damage.
    changes:
      - in: use_weapon
        self: attacker
        before: miss
        when: cantrip and not hit
        steps:
          - call: deal_damage
            with:
              damage: roll(weapon.damage) // 2
              damage_type: weapon.damage_type
    examples:
      - name: Half, rounded down
        sides:
          us: {Ada: {features: [potent_cantrip, fire_bolt]}}
          them: {Ogre: {hp: 99}}
        then: [{act: fire_bolt, by: Ada}]
        dice: [2, 7]
        expect: {Ogre.hp: 96}

  empowered_evocation:
    label: Empowered Evocation
    description: "A spell adds the spellcasting modifier to a roll of its damage. Ruling: every spell that does damage counts as an Evocation."
    changes:
      - in: cast_spell
        after: bonus
        steps:
          - set:
              bonus: bonus + self.spell_bonus
    examples:
      - name: Only the first dart
        sides:
          us: {Ada: {spell_bonus: 5, slots_1: 1, features: [empowered_evocation, magic_missile]}}
          them: {Ogre: {hp: 99}}
        then: [{act: magic_missile, by: Ada}]
        dice: [1, 1, 1]
        expect: {Ogre.hp: 88}
