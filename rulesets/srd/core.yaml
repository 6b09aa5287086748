# What every hero and monster shares: a turn's actions, who can reach whom, attacks, saves, and how long conditions last.
format: 1
id: srd-core
name: Fifth edition SRD
extends: fifth-edition

types:
  score: {type: integer, min: 1, max: 30, default: 10}
  timing:
    one_of: [action, bonus_action, reaction, legendary, free]
    description: What it takes to do.
  shape:
    one_of: [cone, line, sphere, cube, emanation]
    description: The shape of an area. A cylinder counts as a sphere of its radius.
  creature_kind:
    one_of: [aberration, beast, celestial, construct, dragon, elemental, fey, fiend, giant, humanoid, monstrosity, ooze, plant, undead]
  body_size:
    one_of: [tiny, small, medium, large, huge, gargantuan]
  condition_name:
    one_of: [blinded, charmed, deafened, exhausted, frightened, grappled, incapacitated, invisible, paralyzed, petrified, poisoned, prone, restrained, stunned, unconscious]
  affliction:
    one_of: [
      blinded, charmed, deafened, exhausted, frightened, grappled, incapacitated, invisible, paralyzed, petrified, poisoned, prone,
      restrained, stunned, unconscious, baned, commanded, entranced, exposed, fleeing, outlined, sapped]
    description: The condition.
  duration:
    one_of: [target_turn_end, source_turn_start, source_turn_end, save_ends, escape, minute, hour, until_removed]
    description: >
      How long it lasts: to the end of the target's next turn, to the start or the end of the attacker's,
      until a save at the end of a turn, until the target breaks free, for a time, or until it is removed.
  magic: {type: flag, description: It comes from a spell or other magic.}
  cause: {type: character, optional: true, description: "Who causes it, if anyone does."}

options:
  cone_feet:
    type: integer
    min: 1
    default: 10
    assumption: true
    label: feet of cone or cube per foe
  sphere_feet:
    type: integer
    min: 1
    default: 5
    assumption: true
    label: feet of radius per foe
  line_feet:
    type: integer
    min: 1
    default: 40
    assumption: true
    label: feet of line per foe
  ranks_hold:
    type: boolean
    default: true
    assumption: true
    label: the front rank shields the back

tables:
  weapons:
    description: The SRD's weapons, with the base's illustrations.
    columns:
      label: {type: text, default: "", advanced: true}
      finesse: flag
      mastery: {one_of: [cleave, graze, nick, push, sap, slow, topple, vex], optional: true}
    rows:
      unarmed_strike: {damage: 1, damage_type: bludgeoning}
      club: {damage: 1d4, damage_type: bludgeoning, mastery: slow}
      dagger: {damage: 1d4, damage_type: piercing, finesse: true, mastery: nick}
      greatclub: {damage: 1d8, damage_type: bludgeoning, mastery: push}
      handaxe: {damage: 1d6, damage_type: slashing, mastery: vex}
      javelin: {damage: 1d6, damage_type: piercing, mastery: slow}
      light_hammer: {damage: 1d4, damage_type: bludgeoning, mastery: nick}
      mace: {damage: 1d6, damage_type: bludgeoning, mastery: sap}
      quarterstaff: {damage: 1d6, damage_type: bludgeoning, mastery: topple}
      sickle: {damage: 1d4, damage_type: slashing, mastery: nick}
      spear: {damage: 1d6, damage_type: piercing, mastery: sap}
      battleaxe: {damage: 1d8, damage_type: slashing, mastery: topple}
      flail: {damage: 1d8, damage_type: bludgeoning, mastery: sap}
      glaive: {damage: 1d10, damage_type: slashing, mastery: graze}
      greataxe: {damage: 1d12, damage_type: slashing, mastery: cleave}
      greatsword: {damage: 2d6, damage_type: slashing, mastery: graze}
      halberd: {damage: 1d10, damage_type: slashing, mastery: cleave}
      lance: {damage: 1d10, damage_type: piercing, mastery: topple}
      longsword: {damage: 1d8, damage_type: slashing, mastery: sap}
      maul: {damage: 2d6, damage_type: bludgeoning, mastery: topple}
      morningstar: {damage: 1d8, damage_type: piercing, mastery: sap}
      pike: {damage: 1d10, damage_type: piercing, mastery: push}
      rapier: {damage: 1d8, damage_type: piercing, finesse: true, mastery: vex}
      scimitar: {damage: 1d6, damage_type: slashing, finesse: true, mastery: nick}
      shortsword: {damage: 1d6, damage_type: piercing, finesse: true, mastery: vex}
      trident: {damage: 1d8, damage_type: piercing, mastery: topple}
      warhammer: {damage: 1d8, damage_type: bludgeoning, mastery: push}
      war_pick: {damage: 1d8, damage_type: piercing, mastery: sap}
      whip: {damage: 1d4, damage_type: slashing, finesse: true, mastery: slow}
      dart: {damage: 1d4, damage_type: piercing, ranged: true, finesse: true, mastery: vex}
      sling: {damage: 1d4, damage_type: bludgeoning, ranged: true, mastery: slow}
      shortbow: {damage: 1d6, damage_type: piercing, ranged: true, mastery: vex}
      longbow: {damage: 1d8, damage_type: piercing, ranged: true, mastery: slow}
      hand_crossbow: {damage: 1d6, damage_type: piercing, ranged: true, mastery: vex}
      light_crossbow: {damage: 1d8, damage_type: piercing, ranged: true, mastery: slow}
      heavy_crossbow: {damage: 1d10, damage_type: piercing, ranged: true, mastery: push}

functions:
  modifier:
    inputs: {score: integer}
    formula: score // 2 - 5
  level:
    description: A hero's level. Anyone else counts as level 1.
    inputs: {who: character}
    formula: who.level or 1
  is_bloodied:
    inputs: {who: character}
    formula: who.hp * 2 <= who.max_hp
  is_at_most:
    inputs: {who: character, size: body_size}
    formula: size_order(who.size) <= size_order(size)
  size_order:
    inputs: {size: body_size}
    formula: 1 if size == tiny else 2 if size == small else 3 if size == medium else 4 if size == large else 5 if size == huge else 6
  has_help:
    description: An ally is up, and in the thick of it.
    inputs: {who: character}
    formula: any([ally.rank == front and can_act(ally) for ally in allies(who)])
  friends:
    description: The character and their allies, standing or fallen.
    inputs: {who: character}
    formula: "[who] + allies(who)"
  needs_healing:
    description: Has fallen, or is Bloodied while the party patches itself up.
    inputs: {who: character}
    formula: who.hp == 0 or (has(who, being_tended) and is_bloodied(who))
  neediest:
    description: The same friends, from the fewest Hit Points to the most. Of the fallen, a healer comes first.
    inputs: {group: {type: list, of: character}}
    formula: sorted_by([each for each in group if each.slots_kept > 0] + [each for each in group if each.slots_kept == 0], hp)
  counts_as:
    description: The game's own name for a condition, which is what one can be immune to.
    inputs: {condition: affliction}
    formula: frightened if condition == fleeing else charmed if condition == entranced else condition
  greatest:
    description: Those who are worth the most XP.
    inputs: {group: {type: list, of: character}}
    formula: "[each for each in group if each.xp == highest_by(group, xp).xp]"
  living:
    inputs: {group: {type: list, of: character}}
    formula: "[each for each in group if not each.dead]"
  total_hp:
    inputs: {group: {type: list, of: character}}
    formula: sum([each.hp for each in group])
  timely:
    description: A Legendary Action waits for the end of someone else's turn.
    inputs: {who: character, takes: timing}
    formula: takes != legendary or who.between_turns

  in_range:
    description: The foes that a ranged attack or a spell can be aimed at.
    inputs: {who: character}
    formula: fair_game(who)
  in_reach:
    description: The foes that a melee attack can be aimed at.
    inputs: {who: character}
    formula: in_range(who) if who.flies or who.skulks or not ranks_hold else front_line(in_range(who))
  front_line:
    description: The front rank, or everyone once that is down.
    inputs: {group: {type: list, of: character}}
    formula: "[each for each in group if each.rank == front] or group"
  awake:
    description: Leaves out those whom a blow would only wake, unless there is no one else.
    inputs: {group: {type: list, of: character}}
    formula: "[each for each in group if not has(each, entranced)] or group"
  preferred:
    description: The same foes, with the character's chosen one first.
    inputs: {who: character, group: {type: list, of: character}}
    formula: "[who.quarry] + [each for each in group if each != who.quarry] if who.quarry in group else awake(group)"
  bunched:
    description: Foes in the order that an area catches them, from the front rank back.
    inputs: {group: {type: list, of: character}}
    formula: "[each for each in awake(group) if each.rank == front] + [each for each in awake(group) if each.rank == back]"
  strongest:
    description: The same foes, from the most Hit Points to the fewest.
    inputs: {group: {type: list, of: character}}
    formula: "[sorted_by(group, hp)[-place] for place in range(1, len(group))]"
  caught_by:
    description: How many foes an area catches. It never catches a friend.
    inputs: {shape: shape, feet: integer}
    formula: ceil(feet / (line_feet if shape == line else cone_feet if shape in [cone, cube] else sphere_feet))

events:
  short_rest:
    description: An hour's rest.
  long_rest:
    description: A night's rest.
  patch_up:
    description: A few minutes in which spells, potions and features heal the Bloodied.
  restock:
    description: A visit to the shops, which replaces potions.

sheet:
  level: {type: integer, min: 1, max: 10, optional: true, listed: true, description: "A hero's level, from 1 to 10."}
  challenge: {type: number, min: 0, optional: true, label: CR, listed: true, description: A monster's Challenge Rating.}
  xp: {type: amount, label: XP, advanced: true, description: What a monster counts for in an encounter's budget.}
  creature_type: {type: creature_kind, default: humanoid, advanced: true, listed: true}
  size: {type: body_size, default: medium, advanced: true}
  scores:
    type: record
    label: score
    advanced: true
    fields:
      str: {type: score, label: Strength}
      dex: {type: score, label: Dexterity}
      con: {type: score, label: Constitution}
      int: {type: score, label: Intelligence}
      wis: {type: score, label: Wisdom}
      cha: {type: score, label: Charisma}
  saves:
    type: record
    label: save
    description: The bonus to each saving throw.
    fields:
      str: {type: bonus, label: Strength}
      dex: {type: bonus, label: Dexterity}
      con: {type: bonus, label: Constitution}
      int: {type: bonus, label: Intelligence}
      wis: {type: bonus, label: Wisdom}
      cha: {type: bonus, label: Charisma}
    default_from:
      str: modifier(self.scores.str)
      dex: modifier(self.scores.dex)
      con: modifier(self.scores.con)
      int: modifier(self.scores.int)
      wis: modifier(self.scores.wis)
      cha: modifier(self.scores.cha)
  initiative: {type: integer, default_from: modifier(self.scores.dex), advanced: true}
  condition_immunities: {type: list, of: condition_name, default: []}
  rank:
    one_of: [front, back]
    default: front
    description: Melee reaches the back rank only once the front is down.
  tactics:
    one_of: [first_foe, weakest_foe, greatest_foe, random_foe]
    default: first_foe
    advanced: true
    description: Whom the character attacks when the rules play their turn. The weakest has the fewest Hit Points, and the greatest the most XP.
  spell_slots: {type: amount, advanced: true, description: Only the illustrations of fifth-edition use these.}
  other_attacks:
    type: list
    of: {row_of: weapons}
    default: []
    advanced: true
    description: The weapons of any further attacks in the same turn.
  slots_kept: {type: amount, advanced: true, description: How many spell slots the tactics keep back for healing.}
  flies: {type: flag, advanced: true, description: Flies over the front rank.}
  skulks: {type: flag, advanced: true, description: Slips past the front rank.}
  actions: {type: integer, default: 1, refills: [turn_start, combat_end], advanced: true}
  bonus_actions: {type: integer, default: 1, refills: [turn_start, combat_end], advanced: true, label: Bonus Actions}
  reactions: {type: integer, default: 1, refills: [turn_start, combat_end], advanced: true, label: Reactions}
  legendary_actions: {type: integer, default: 0, refills: turn_start, label: Legendary Actions, advanced: true}
  between_turns: {type: flag, advanced: true, description: It is the moment for a Legendary Action.}
  quarry: {type: character, optional: true, advanced: true, description: The foe that the tactics chose as the turn began.}
  slot_spent: {type: flag, refills: [turn_start, turn_end, combat_end], advanced: true, description: A turn allows only one spell slot.}

conditions:
  incapacitated:
    modifiers: {actions: -1, bonus_actions: -1, reactions: -1, legendary_actions: -9}
  grappled:
    triggers:
      ended:
        - remove: caught
          by: source
  baned:
    description: Takes a die from attack rolls and saving throws.
    modifiers: {bonus_dice: -1d4}
  commanded:
    description: Spends a turn on dropping prone.
    modifiers: {actions: -1, bonus_actions: -1}
    triggers:
      turn_end:
        - apply: prone
  fleeing:
    description: Spends each action on running away.
    includes: [frightened]
    modifiers: {actions: -1}
  outlined:
    description: Is attacked with Advantage.
  entranced:
    description: Is incapacitated until hurt.
    includes: [incapacitated]
    ends_on: [damaged]
  sapped:
    description: Makes the next attack roll with Disadvantage.
    counted_on: source
    expires: turn_start
    ends_on: [combat_end]
  exposed:
    description: The next attack roll against the character has Advantage.
    counted_on: source
    ends_on: [combat_end]
  being_tended:
    advanced: true
    description: Is healed by any friend who can, for as long as they are Bloodied.
  drained:
    description: Has a lower Hit Point maximum until a Long Rest.
    stacking: stack
    fields: {points: amount}
    modifiers: {max_hp: -points}
    ends_on: [long_rest]

  # Each of these keeps the time for another condition, and takes it away as it ends.
  waning:
    advanced: true
    description: A condition lasts until its source's next turn starts.
    fields: {condition: affliction}
    stacking: stack
    counted_on: source
    expires: turn_start
    ends_on: [combat_end]
    triggers:
      ended:
        - remove: condition
          by: source
  fading:
    advanced: true
    description: A condition lasts until the end of one of its source's turns.
    fields: {condition: affliction}
    stacking: stack
    counted_on: source
    ends_on: [combat_end]
    triggers:
      ended:
        - remove: condition
          by: source
  shaking_off:
    advanced: true
    description: A condition lasts until a save, made as each turn ends.
    fields: {condition: affliction, ability: ability, dc: difficulty_class, magical: magic}
    stacking: stack
    ends_on: [combat_end]
    triggers:
      turn_end:
        - if: has(self, condition)
          explain: false
          then:
            - call: saving_throw
              with: {target: self}
            - stop: not saved
        - remove: shaking_off
          by: source
      ended:
        - remove: condition
          by: source
  caught:
    advanced: true
    description: A condition lasts until the character breaks free.
    fields: {condition: affliction, dc: difficulty_class}
    stacking: stack
    ends_on: [combat_end]
    triggers:
      ended:
        - remove: condition
          by: source

features:
  attack_action:
    label: Attack
    description: All of the attacks on the sheet, with the weapon on the sheet.
    action:
      cost: {self.actions: 1}
      targets: in_range(self) if self.weapon.ranged else in_reach(self)
      aim: preferred(self, targets)
      steps:
        - call: attack_with
          with:
            attacker: self
            weapons: "[self.weapon for each in range(1, self.attacks)] + self.other_attacks"
    examples:
      - name: Extra Attack
        sides:
          us: {Ada: {attacks: 2, features: [attack_action]}}
          them: {Ogre: {hp: 30}}
        then: [{act: attack_action, by: Ada}]
        dice: [10, 3, 10, 4]
        expect: {Ogre.hp: 23, Ada.actions: 0}

  potions:
    label: Potion of Healing
    description: Drunk when nearly down, or given to a fallen friend.
    fields:
      doses: {type: amount, default: 1, refills: restock}
      healing: {type: dice, default: 2d4+2}
      takes: {type: timing, default: bonus_action, advanced: true}
    action:
      cost:
        doses: 1
        self.actions: 1 if takes == action else 0
        self.bonus_actions: 1 if takes == bonus_action else 0
      targets: friends(self)
      aim: neediest([each for each in targets if each == self or each.hp == 0])
      wise: target.hp * 4 <= target.max_hp or needs_healing(target)
      steps:
        - call: heal
          with: {amount: healing}
    examples:
      - name: For a fallen friend, and for a healer first
        sides:
          us:
            Ada: {features: [potions]}
            Al: {hp: 0, max_hp: 20, conditions: [dying]}
            Bo: {hp: 0, max_hp: 20, conditions: [dying], slots_kept: 1}
        then: [{act: potions, by: Ada}]
        dice: [1, 2]
        expect: {Bo.hp: 5, Ada.potions.doses: 0}

changes:
  - in: use_weapon
    replace: announce
    steps:
      - id: announce
        say: "{attacker} attacks {target} with their {weapon.label or weapon}."
  - in: use_weapon
    after: weapon
    steps:
      - note: A feature may halve the whole of a hit.
        set:
          halved: false
  - in: use_weapon
    before: advantage
    steps:
      - id: exposed
        if: has(target, exposed)
        then:
          - set:
              advantage: true
          - remove: exposed
            from: target
      - id: outlined
        set:
          advantage: advantage or has(target, outlined)
      - id: sapped
        if: has(attacker, sapped)
        then:
          - set:
              disadvantage: true
          - remove: sapped
            from: attacker
  - in: use_weapon
    replace: attack_roll
    steps:
      - id: attack_roll
        call: roll_d20
        with:
          who: attacker
          bonus: (attacker.attack_bonus if attack_bonus == none else attack_bonus) + modifier
  - in: use_weapon
    replace: damage
    steps:
      - id: damage
        call: roll_damage
        with:
          damage: weapon.damage
          damage_type: weapon.damage_type
          extra: weapon.extra
          damage_bonus: attacker.damage_bonus if damage_bonus == none else damage_bonus

  - in: take_damage
    replace: resistance
    steps:
      - id: resists
        set:
          resists: kind in target.resistances or has(target, petrified)
        explain: false
      - id: resistance
        if: resists
        explain: false
        then:
          - set:
              amount: amount // 2
            explain: "{target} resists {kind} damage, which halves it to {amount}"

  - in: save_for_half
    replace: save
  - in: save_for_half
    replace: harm
    steps:
      - id: harm
        call: save_or_suffer
        as: taken

  - in: choose_target
    replace: tactics
    steps:
      - id: choices
        set:
          shoots: who.rank == back or who.weapon.ranged if ranged == none else ranged
          choices: awake(in_range(who) if shoots else in_reach(who))
        explain: false
      - id: tactics
        match: who.tactics
        cases:
          weakest_foe:
            - set:
                target: lowest_by(choices, hp)
          greatest_foe:
            - set:
                target: lowest_by(greatest(choices), hp)
          random_foe:
            - set:
                target: pick(choices)
        else:
          - set:
              target: choices[0] if choices else none

  - in: take_turn
    before: spells
    steps:
      - id: quarry
        call: choose_target
        explain: false
      - set:
          who.quarry: target
        explain: false
      - id: escape
        note: "Ruling: only a web or the like is worth an action to escape. The grappled fight back instead."
        if: has(who, caught) and has(who, restrained) and not has(who, grappled) and who.rank == front and who.actions > 0
        explain: false
        then:
          - call: break_free
      - id: act
        act: who
      - note: Whoever has an action left uses the weapon on their sheet.
        stop: who.actions < 1 or who.attacks == 0 or not can_act(who)
        explain: false

procedures:
  use_weapon:
    inputs:
      attack_bonus: {type: integer, optional: true, advanced: true, description: In place of the attacker's own.}
      damage_bonus: {type: integer, optional: true, advanced: true, description: In place of the attacker's own.}
      spell: {type: flag, advanced: true, description: It is a spell attack.}
      cantrip: {type: flag, advanced: true, description: The spell is a cantrip.}
    examples:
      - name: An opening serves for one attack, and so does a sap
        characters:
          Ada: {conditions: [sapped]}
          Bo: {conditions: [exposed]}
        inputs: {attacker: Ada, target: Bo}
        dice: [2]
        expect: {Ada.conditions: [], Bo.conditions: []}

  saving_throw:
    inputs:
      magical: magic

  take_damage:
    inputs:
      attacker: cause

  lose_hit_points:
    inputs:
      attacker: cause
      rolls: {type: rolled_damage, default: []}

  choose_target:
    inputs:
      ranged:
        type: boolean
        optional: true
        description: The attack can pass the front rank. Without it, that goes by the character's rank and weapon.
    outputs:
      target: {type: character, optional: true}
    examples:
      - name: A sword stops at the front rank
        sides:
          us: {Ada: {tactics: weakest_foe}}
          them: {Bo: {hp: 12}, Cy: {hp: 5, rank: back}}
        inputs: {who: Ada}
        expect: {target: Bo}
      - name: The greatest foe is the one with the most XP
        sides:
          us: {Ada: {tactics: greatest_foe}}
          them: {Bo: {hp: 5, xp: 25}, Cy: {hp: 60, xp: 450}, Di: {hp: 40, xp: 450}}
        inputs: {who: Ada}
        expect: {target: Di}
      - name: Wings pass the front rank
        sides:
          us: {Ada: {tactics: weakest_foe, flies: true}}
          them: {Bo: {hp: 12}, Cy: {hp: 5, rank: back}}
        inputs: {who: Ada}
        expect: {target: Cy}

  take_turn:
    description: A turn played by the tactics. The character uses their features in the order listed, as far as their actions go.
    examples:
      - name: A web is worth an action
        sides:
          us: {Ada: {}}
          them: {Spider: {}}
        inputs: {who: Ada}
        dice: [1, 11, 12]
        then:
          - {run: inflict, inputs: {attacker: Spider, target: Ada, condition: restrained, lasts: escape, dc: 12}}
          - next
          - {run: break_free, inputs: {who: Ada}}
          - {next: 2}
          - {run: take_turn, inputs: {who: Ada}}
        expect: {Ada.conditions: [], Ada.actions: 0}

  make_attack:
    description: An attack with numbers of its own, as a monster's or a spell's is.
    inputs:
      attacker: {type: character, description: Who attacks.}
      target: {type: character, description: Who is attacked.}
      name: {type: text, default: attack, description: What the attack is called.}
      to_hit: {type: bonus, description: The bonus to the attack roll.}
      damage: damage_dice
      damage_type: damage_kind
      extra: extra_damage
      ranged: {type: flag, description: It is made from more than 5 feet away.}
      spell: {type: flag, description: It is a spell attack.}
      cantrip: {type: flag, advanced: true, description: The spell is a cantrip.}
      advantage: edge
    steps:
      - set:
          weapon: attacker.weapon
          weapon.label: name
          weapon.damage: damage
          weapon.damage_type: damage_type
          weapon.extra: extra
          weapon.ranged: ranged
          weapon.finesse: false
          weapon.mastery: none
        explain: false
      - id: attack
        call: use_weapon
        with: {attack_bonus: to_hit, damage_bonus: 0}
        as: blow
      - set:
          hit: blow.hit
          critical: blow.critical
          dealt: blow.damage
        explain: false
    outputs:
      hit: boolean
      critical: boolean
      dealt: amount
    examples:
      - name: The sheet's own bonuses do not count
        inputs: {attacker: {attack_bonus: -9, damage_bonus: 9}, target: {hp: 30, ac: 15}, name: Rend, to_hit: 7, damage: 2d6+4, damage_type: slashing}
        dice: [8, 1, 2]
        expect: {dealt: 7}
        says: [with their Rend]

  attack_with:
    description: One attack for each weapon. When the target falls, the tactics choose another.
    advanced: true
    inputs:
      attacker: {type: character, description: Who attacks.}
      target: {type: character, description: Who is attacked first.}
      weapons: {type: list, of: {row_of: weapons}, description: The weapon of each attack.}
      damage_bonus: {type: integer, optional: true, description: In place of the attacker's own.}
    steps:
      - id: attacks
        for_each: weapons
        as: weapon
        do:
          - call: next_target
            with: {who: attacker, ranged: weapon.ranged}
            as: next
            explain: false
          - stop: next.target == none
            explain: false
          - set:
              target: next.target
            explain: false
          - id: attack
            call: use_weapon
            as: blow
    examples:
      - name: Three blows for two goblins
        sides:
          us: {Ada: {}}
          them: {Goblin: {hp: 1, monster: true, copies: 2}}
        inputs: {attacker: Ada, target: Goblin 2, weapons: [club, club, club]}
        dice: [10, 1, 10, 1]
        expect: {Goblin 1.dead: true, Goblin 2.dead: true}

  next_target:
    description: The same target while it stands, and then another. There is none if the attacker cannot go on.
    advanced: true
    inputs:
      who: {type: character, description: Who attacks.}
      target: {type: character, optional: true, description: Who was attacked last.}
      ranged: {type: flag, description: The attack can pass the front rank.}
    steps:
      - if: not can_act(who)
        then:
          - set:
              target: none
          - stop: true
      - stop: target != none and target.hp > 0 and not target.dead
      - call: choose_target
        as: chosen
      - set:
          target: chosen.target
    outputs:
      target: {type: character, optional: true}
    examples:
      - name: The stunned leave off
        inputs: {who: {conditions: [stunned]}, target: Bo}
        expect: {target: none}

  add_damage:
    description: Adds dice to a hit whose damage has been rolled. A Critical Hit doubles them too.
    advanced: true
    inputs:
      rolls: rolled_damage
      dice: damage_dice
      kind: damage_kind
      critical: critical_hit
    steps:
      - call: roll_part
        with: {damage: dice, damage_type: kind}
        as: part
      - set:
          rolls: rolls + [part]
        explain: false
    outputs:
      rolls: rolled_damage
    examples:
      - name: A second part
        inputs: {rolls: [{amount: 5, damage_type: piercing}], dice: 1d6, kind: fire}
        dice: [4]
        expect:
          rolls: [{amount: 5, damage_type: piercing}, {amount: 4, damage_type: fire}]

  force_save:
    description: Several targets save against one roll of damage, or against none.
    inputs:
      attacker: cause
      targets: {type: list, of: character, description: Who must save.}
      ability: ability
      dc: difficulty_class
      damage: {type: damage_dice, default: 0}
      damage_type: {type: damage_kind, default: force}
      extra: extra_damage
      half: {type: boolean, default: true, description: "A save halves the damage. Otherwise, it stops all of it."}
      magical: magic
    steps:
      - set:
          failed: []
          dealt: 0
          rolls: []
        explain: false
      - id: damage
        if: max_roll(damage) > 0
        explain: false
        then:
          - call: roll_damage
      - for_each: targets
        as: target
        do:
          - id: save
            call: save_or_suffer
            as: outcome
          - set:
              failed: failed if outcome.saved else failed + [target]
              dealt: dealt + outcome.damage
            explain: false
    outputs:
      failed: {type: list, of: character, description: Those who failed the save.}
      dealt: amount
    examples:
      - name: All or nothing
        characters: {Ada: {}, Bo: {}}
        inputs: {targets: [Ada, Bo], ability: dex, dc: 12, damage: 1d8, damage_type: radiant, half: false}
        dice: [6, 11, 12]
        expect: {failed: [Ada], Ada.hp: 4, Bo.hp: 10}
      - name: A save against no damage
        characters: {Ada: {}}
        inputs: {targets: [Ada], ability: wis, dc: 12}
        dice: [11]
        expect: {failed: [Ada], dealt: 0}

  save_or_suffer:
    description: One target's save against damage that has been rolled.
    advanced: true
    inputs:
      attacker: cause
      target: {type: character, description: Who saves.}
      ability: ability
      dc: difficulty_class
      rolls: rolled_damage
      half: {type: boolean, default: true, description: "A save halves the damage. Otherwise, it stops all of it."}
      magical: magic
    steps:
      - id: save
        call: saving_throw
      - id: share
        set:
          spared: saved and not half
          halved: saved
        explain: false
      - stop: spared or len(rolls) == 0
        explain: false
      - id: harm
        call: take_damage
    outputs:
      saved: boolean
      damage: amount
    examples:
      - name: Half, rounded down
        inputs: {target: Ada, ability: con, dc: 10, rolls: [{amount: 7, damage_type: cold}]}
        dice: [10]
        expect: {damage: 3}

  inflict:
    description: Gives a condition for a time, unless the target is immune to it.
    inputs:
      attacker: {type: character, description: Who causes it.}
      target: {type: character, description: Who suffers it.}
      condition: affliction
      lasts: {type: duration, default: until_removed}
      dc: {type: difficulty_class, default: 10, description: For the save or the escape that ends it.}
      ability: {type: ability, default: con}
      magical: magic
      sustained: {type: flag, description: It also ends with the attacker's concentration.}
    steps:
      - stop: target.dead
      - id: immunity
        set:
          immune: counts_as(condition) in target.condition_immunities
        explain: false
      - if: immune
        explain: false
        then:
          - say: "{target} cannot be {counts_as(condition)}."
          - stop: true
      - id: timer
        call: keep_time
        explain: false
      - set:
          span: 1 if lasts == target_turn_end else 600 if lasts == hour else none
        explain: false
      - id: condition
        if: sustained
        explain: false
        then:
          - apply: condition
            to: target
            for: span
            by: attacker
            while: concentrating
        else:
          - apply: condition
            to: target
            for: span
            by: attacker
    examples:
      - name: Immunity
        characters: {Ada: {}, Golem: {condition_immunities: [poisoned]}}
        inputs: {attacker: Ada, target: Golem, condition: poisoned}
        expect: {Golem.conditions: []}
      - name: Until the attacker's next turn starts
        characters: {Ada: {}, Bo: {}}
        inputs: {attacker: Ada, target: Bo, condition: blinded, lasts: source_turn_start}
        then: [next]
        expect: {Bo.conditions: []}
      - name: A second dose outlasts the first
        characters: {Ada: {}, Bo: {}}
        inputs: {attacker: Ada, target: Bo, condition: poisoned, lasts: source_turn_end}
        then:
          - next
          - {run: inflict, inputs: {attacker: Ada, target: Bo, condition: poisoned, lasts: source_turn_end}}
          - next
        expect: {Bo.poisoned: true}
      - name: Until a save is made
        characters: {Bo: {}, Ada: {}}
        inputs: {attacker: Ada, target: Bo, condition: paralyzed, lasts: save_ends, dc: 13}
        dice: [12, 13]
        then:
          - {run: inflict, inputs: {attacker: Ada, target: Bo, condition: paralyzed, lasts: save_ends, dc: 13}}
          - {next: 4}
        expect: {Bo.conditions: []}
      - name: What comes with a grapple ends with it
        characters: {Ada: {}, Bo: {}}
        inputs: {attacker: Ada, target: Bo, condition: grappled, lasts: escape}
        then:
          - {run: inflict, inputs: {attacker: Ada, target: Bo, condition: restrained, lasts: escape}}
          - {run: die, inputs: {target: Ada}}
        expect: {Bo.conditions: []}

  keep_time:
    description: Sets the clock on a condition that is about to be given.
    advanced: true
    inputs:
      attacker: {type: character, description: Who causes it.}
      target: {type: character, description: Who suffers it.}
      condition: affliction
      lasts: duration
      dc: {type: difficulty_class, default: 10}
      ability: {type: ability, default: con}
      magical: magic
    steps:
      - match: lasts
        cases:
          source_turn_start:
            - apply: waning
              to: target
              for: 1 round
              by: attacker
              with: {condition: condition}
          save_ends:
            - if: has(target, shaking_off) and target.shaking_off.condition == condition
              then:
                - remove: shaking_off
                  from: target
                  by: attacker
            - apply: shaking_off
              to: target
              for: 1 minute
              by: attacker
              with: {condition: condition, ability: ability, dc: dc, magical: magical}
          escape:
            - apply: caught
              to: target
              by: attacker
              with: {condition: condition, dc: dc}
      - if: lasts in [source_turn_end, minute]
        then:
          - if: has(target, fading) and target.fading.condition == condition
            then:
              - remove: fading
                from: target
                by: attacker
          - apply: fading
            to: target
            for: (10 if lasts == minute else 1) rounds
            by: attacker
            with: {condition: condition}

  break_free:
    description: An action spent on escaping a grapple, a web or the like.
    inputs:
      who: {type: character, description: Who is caught.}
    steps:
      - require: has(who, caught)
        message: Nothing holds {who} that they could break free of.
      - set:
          who.actions: base(who.actions) - 1
        explain: false
      - id: check
        note: "Ruling: the better of the Strength and Dexterity saves stands for Athletics or Acrobatics."
        if: 1d20 + max(who.saves.str, who.saves.dex) + who.d20_modifier >= who.caught.dc
        then:
          - say: "{who} breaks free."
          - remove: caught
            from: who
        else:
          - say: "{who} struggles in vain."
    examples:
      - name: Nothing to escape
        characters: {Ada: {}}
        inputs: {who: Ada}
        refused: true

  drain:
    description: Lowers a Hit Point maximum until a Long Rest. Whoever has none left dies.
    inputs:
      target: {type: character, description: Who is drained.}
      amount: {type: amount, label: points, description: By how much.}
    steps:
      - stop: target.dead or amount == 0
      - apply: drained
        to: target
        with:
          points: min(amount, target.max_hp)
      - set:
          target.hp: min(target.hp, target.max_hp)
      - if: target.max_hp == 0
        then:
          - call: die
    examples:
      - name: Hit Points fall with the maximum
        inputs: {target: {hp: 20}, amount: 6}
        expect: {target.hp: 14, target.max_hp: 14}
      - name: To nothing
        inputs: {target: {hp: 5}, amount: 6}
        expect: {target.dead: true}
