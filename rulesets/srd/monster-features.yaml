# What monsters can do. A stat block's entries are these features, each with that monster's own numbers.
format: 1
id: srd-monster-features
name: Fifth edition SRD
extends: srd/class-features.yaml

types:
  reach:
    one_of: [melee, ranged, either]
    description: Melee stops at the front rank. With either, a monster in the back rank shoots and one in front strikes.
  circumstance:
    one_of: [advantage, bloodied, charging, target_bloodied, target_grappled, target_hurt]
    description: "Ruling: a monster has room to charge the first time that it uses an attack in a fight."
  any_size: {type: body_size, default: gargantuan, description: The largest target that it works on.}
  spared: {type: list, of: creature_kind, default: [], description: The types of creature that it does not work on.}
  needs_wits: {type: flag, description: It stops while the monster is incapacitated.}
  action_names: {type: list, of: text, description: "Some of the monster's other features. The first that will serve is used."}
  effect:
    type: record
    description: One thing that a hit or a failed save does besides damage.
    fields:
      conditions: {type: list, of: condition_name, default: []}
      ailment: {one_of: [burning, exposed, sapped, slowed, swallowed, wounded], optional: true}
      lasts: {type: duration, default: until_removed}
      dc: {type: integer, optional: true, description: "To escape it, or to shake it off, if that is not the save's DC."}
      size: any_size
      spares: spared
      charging: {type: flag, description: It needs a charge.}
      damage: {type: no_dice, description: Taken as each of the target's turns starts.}
      damage_type: {type: damage_kind, default: force}
      extra: extra_damage
      no_healing: {type: flag, description: The target regains no Hit Points meanwhile.}
      ends_on_damage: flag
      holds: {type: integer, min: 1, default: 1, description: How many the monster can have swallowed at once.}
      spits_at: {type: amount, description: "So much damage from inside it in a turn, and the monster must save or spit them out."}
      worsens:
        type: record
        optional: true
        description: What a second failed save brings, as the target's next turn ends.
        fields:
          to: condition_name
          lasts: {type: duration, default: until_removed}
          ends_on_damage: flag
  effects: {type: list, of: effect, default: [], description: What it does besides damage.}

functions:
  in_range:
    formula: "[foe for foe in fair_game(who) if not has(foe, swallowed)]"
  nearest_foes:
    description: Those whom an aura or a burst catches.
    inputs: {who: character, feet: integer}
    formula: bunched(in_range(who))[:caught_by(emanation, feet)]
  is_held_by:
    inputs: {who: character, holder: character}
    formula: who in held_by(holder)
  swallowed_by:
    inputs: {who: character}
    formula: "[foe for foe in foes(who) if has(foe, swallowed) and foe.swallowed.eater == who]"
  has_room:
    description: None of the effects would swallow more than the monster can hold.
    inputs: {who: character, effects: effects}
    formula: all([each.ailment != swallowed or len(swallowed_by(who)) < each.holds for each in effects])
  holds_true:
    description: Whether a circumstance holds. Advantage is not known until the attack is rolled.
    inputs: {case: {type: circumstance, optional: true}, who: character, target: character, charge: boolean}
    formula: >
      (case == charging and charge) or (case == bloodied and is_bloodied(who))
      or (case == target_bloodied and is_bloodied(target)) or (case == target_hurt and target.hp < target.max_hp)
      or (case == target_grappled and is_held_by(target, who))
  having_any:
    description: Those who have one of some conditions, or everyone if none is named. A grapple must be the monster's own.
    inputs: {group: {type: list, of: character}, names: {type: list, of: condition_name}, who: character}
    formula: >
      [each for each in group if any([is_held_by(each, who) if name == grappled else has(each, name) for name in names])]
      if names else group
  is_open_to:
    inputs: {who: character, size: body_size, spares: spared}
    formula: (size == gargantuan or is_at_most(who, size)) and who.creature_type not in spares
  would_suffer:
    description: An effect would do something new to the character.
    inputs: {who: character, effect: effect}
    formula: >
      is_open_to(who, effect.size, effect.spares) and can_act(who) and (effect.ailment == none or not has(who, effect.ailment))
      and all([name not in who.condition_immunities and (name == exhausted or not has(who, name)) for name in effect.conditions[:1]])
  worth_catching:
    description: The targets whom a save would harm, in the order that it catches them.
    inputs:
      who: character
      group: {type: list, of: character}
      area: {type: shape, optional: true}
      damage: dice
      kind: damage_kind
      effects: effects
    formula: >
      [foe for foe in (preferred(who, group) if area == none else bunched(group))
      if (max_roll(damage) > 0 and kind not in foe.immunities) or any([would_suffer(foe, each) for each in effects])]

conditions:
  burning:
    description: "Takes 1d4 fire damage as each turn starts. Ruling: it burns for a minute, and no one stops to put it out."
    ends_on: [combat_end]
    triggers:
      turn_start:
        - call: deal_damage
          with: {target: self, damage: 1d4, damage_type: fire}
  wounded:
    description: Loses Hit Points as each turn starts, for a minute or until healed.
    fields: {damage: dice}
    ends_on: [combat_end]
    triggers:
      turn_start:
        - call: lose_hit_points
          with: {target: self, lost: roll(damage)}
  slowed:
    description: Takes no Reaction and no Bonus Action.
    modifiers: {reactions: -1, bonus_actions: -1}
    ends_on: [combat_end]
  swallowed:
    description: Is inside a monster, out of reach of its attacks, and takes damage as each turn starts.
    includes: [blinded, restrained]
    fields:
      eater: {type: character, advanced: true}
      damage: dice
      damage_type: {type: damage_kind, advanced: true}
      extra: {type: extra_damage, advanced: true}
      spits_at: {type: amount, advanced: true}
      dc: {type: difficulty_class, advanced: true}
      dealt: {type: amount, advanced: true, description: The damage done to the monster from inside it this turn.}
    ends_on: [combat_end]
    triggers:
      turn_start:
        - call: deal_damage
          with: {target: self}
      turn_end:
        - set:
            sickened: 0 < spits_at <= dealt
            dealt: 0
          explain: false
        - stop: not sickened
          explain: false
        - call: saving_throw
          with: {target: eater, ability: con}
        - if: not saved
          explain: false
          then:
            - apply: prone
              to: swallowed_by(eater)
            - remove: gorged
              from: eater
  gorged:
    description: Has swallowed someone.
    ends_on: [combat_end]
  lingering:
    label: suffering
    description: What comes with another condition, and ends with it.
    fields:
      beside: {type: condition_name, optional: true, label: while}
      also: {type: list, of: condition_name, default: [], advanced: true}
      held: {type: flag, advanced: true, description: It all ends if the monster dies.}
      harm: {type: no_dice, label: damage each turn}
      damage_type: {type: damage_kind, default: force, advanced: true}
      no_healing: flag
      ends_on_damage: flag
    ends_on: [long_rest]
    triggers:
      turn_start:
        - if: held and beside != none and (source == none or source.dead)
          explain: false
          then:
            - remove: beside
        - if: beside != none and not has(self, beside)
          explain: false
          then:
            - remove: lingering
              by: source
            - stop: true
        - if: max_roll(harm) > 0
          explain: false
          then:
            - call: deal_damage
              with: {target: self, damage: harm}
      turn_end:
        - if: beside != none and not has(self, beside)
          explain: false
          then:
            - remove: lingering
              by: source
      damaged:
        - if: ends_on_damage and beside != none
          explain: false
          then:
            - remove: beside
              by: source
            - remove: lingering
              by: source
      ended:
        - for_each: also
          as: condition
          explain: false
          do:
            - remove: condition
              by: source
  worsening:
    description: Saves again as the next turn ends, against something worse.
    fields:
      to: condition_name
      dc: difficulty_class
      ability: {type: ability, advanced: true}
      lasts: {type: duration, advanced: true}
      ends_on_damage: {type: flag, advanced: true}
    ends_on: [combat_end]
    triggers:
      turn_end:
        - remove: worsening
          by: source
        - stop: source == none
        - call: saving_throw
          with: {target: self}
        - if: not saved
          explain: false
          then:
            - call: inflict
              with: {attacker: source, target: self, condition: to}
            - if: ends_on_damage
              explain: false
              then:
                - apply: lingering
                  by: source
                  with: {beside: to, ends_on_damage: true}
  vanished:
    description: Is invisible until attacking or forcing a save.
    includes: [invisible]

triggers:
  turn_end:
    - id: legendary_actions
      for_each: "[other for other in everyone() if other.legendary_actions > 0 and other != self and can_act(other)]"
      as: legend
      explain: false
      do:
        - set:
            legend.between_turns: true
          explain: false
        - act: legend
          spending: legendary_actions
          times: 1
        - set:
            legend.between_turns: false
          explain: false

changes:
  - in: use_weapon
    replace: announce
    steps:
      - if: not announced
        explain: false
        then:
          - id: announce
            say: "{attacker} attacks {target} with their {weapon.label or weapon}."
  - in: use_weapon
    before: damage
    steps:
      - if: damage_with_advantage != none and advantage and not disadvantage
        explain: false
        then:
          - set:
              weapon.damage: damage_with_advantage
  - in: take_damage
    after: immunity
    steps:
      - if: kind == drains
        explain: false
        then:
          - set:
              sapping: amount
            explain: false
  - in: take_damage
    at: start
    steps:
      - set:
          sapping: 0
        explain: false
  - in: take_damage
    after: hit_points
    steps:
      - if: sapping > 0
        explain: false
        then:
          - call: drain
            with: {amount: sapping}
          - if: feeds and attacker != none and not attacker.dead
            explain: false
            then:
              - call: heal
                with: {target: attacker, amount: sapping}
      - if: attacker != none and has(attacker, swallowed) and attacker.swallowed.eater == target
        explain: false
        then:
          - set:
              attacker.swallowed.dealt: attacker.swallowed.dealt + damage
            explain: false
  - in: heal
    before: restore
    steps:
      - if: has(target, lingering) and target.lingering.no_healing and (target.lingering.beside == none or has(target, target.lingering.beside))
        explain: false
        then:
          - say: "{target} cannot regain Hit Points."
          - set:
              amount: 0
            explain: false
      - remove: wounded
        from: target

features:
  # Actions

  monster_action:
    advanced: true
    description: What an action costs, and how often it can be used.
    fields:
      takes: {type: timing, default: action}
      costs: {type: integer, min: 1, default: 1, advanced: true, description: How many Legendary Actions it takes.}
      uses: {type: amount, refills: long_rest, description: "How often a day, or 0 for no limit."}
      recharge: {type: integer, min: 2, max: 6, optional: true, description: It is ready again on a d6 of this or more.}
      once_a_round: flag
      once_a_rest: flag
      ready: {type: integer, default: 1, refills: [short_rest, long_rest], advanced: true}
    triggers:
      turn_start:
        - if: ready == 0 and not once_a_rest
          explain: false
          then:
            - id: recharge
              set:
                ready: 1 if recharge == none or 1d6 >= recharge else 0
      combat_end:
        - set:
            ready: ready if once_a_rest else 1
          explain: false
    action:
      cost:
        self.actions: 1 if takes == action else 0
        self.bonus_actions: 1 if takes == bonus_action else 0
        self.legendary_actions: costs if takes == legendary else 0
        uses: 1 if full(uses) > 0 else 0
        ready: 1 if recharge != none or once_a_round or once_a_rest else 0
    examples:
      - name: What needs a rest is not ready after a turn, or after the fight
        characters: {Toad: {features: {Croak: {is: monster_action, once_a_rest: true}}}}
        then: [{act: Croak, by: Toad}, next, {event: combat_end}]
        expect: {Toad.croak.ready: 0}

  attack:
    like: monster_action
    description: An attack roll, with what a hit does.
    fields:
      to_hit: bonus
      reach: {type: reach, default: melee}
      spell: {type: flag, advanced: true, description: It is a spell attack.}
      damage: no_dice
      damage_type: {type: damage_kind, default: bludgeoning}
      extra: extra_damage
      instead:
        type: record
        optional: true
        description: Other damage, in some circumstance.
        fields: {when: circumstance, damage: dice, size: any_size}
      advantage_when: {type: circumstance, optional: true}
      size: any_size
      spares: spared
      only_if: {type: list, of: condition_name, default: [], description: The target must have one of these.}
      inflicts: {type: effects, description: What every hit does besides damage.}
      save:
        type: record
        optional: true
        description: A save that a hit calls for.
        fields:
          ability: ability
          dc: difficulty_class
          damage: no_dice
          damage_type: {type: damage_kind, default: poison}
          extra: extra_damage
          half: flag
          magical: magic
      on_failure: {type: effects, description: What failing that save does besides damage.}
      drains: {type: damage_kind, optional: true, description: Damage of this type lowers the Hit Point maximum too.}
      feeds: {type: flag, description: The monster regains what it drains.}
      kills: {type: flag, description: Whoever it brings to 0 Hit Points dies.}
      run_up: {type: boolean, default: true, refills: [combat_end, short_rest, long_rest], advanced: true}
    action:
      targets: >
        [foe for foe in having_any(in_reach(self) if reach == melee or (reach == either and self.rank == front) else in_range(self), only_if, self)
        if is_open_to(foe, size, spares)]
      aim: preferred(self, not_immune(targets, damage_type) or targets)
      wise: timely(self, takes)
      steps:
        - set:
            case: instead.when if instead != none and is_at_most(target, instead.size) else none
            charge: run_up
            run_up: false
          explain: false
        - id: attack
          call: make_attack
          with:
            attacker: self
            name: own_name()
            announced: true
            damage: instead.damage if case != none and holds_true(case, self, target, charge) else damage
            damage_with_advantage: instead.damage if case == advantage else none
            advantage: advantage_when != none and holds_true(advantage_when, self, target, charge)
            ranged: reach == ranged or (reach == either and self.rank == back)
          as: blow
        - stop: not blow.hit or target.dead
          explain: false
        - if: kills and target.hp == 0
          explain: false
          then:
            - call: die
        - for_each: inflicts
          as: effect
          explain: false
          do:
            - call: afflict
              with: {attacker: self}
        - stop: save == none
          explain: false
        - id: save
          call: force_save
          using: save
          with: {attacker: self, targets: "[target]"}
        - for_each: on_failure if failed else []
          as: effect
          explain: false
          do:
            - call: afflict
              with: {attacker: self, ability: save.ability, dc: save.dc, magical: save.magical}
    examples:
      - name: A hit that grapples and restrains
        sides:
          swamp:
            Lurker:
              features:
                Bite: {is: attack, to_hit: 4, damage: 1d8+2, damage_type: piercing, inflicts: [{conditions: [grappled, restrained], size: medium, lasts: escape, dc: 12}]}
          party: {Ada: {hp: 20}}
        then: [{act: Bite, by: Lurker}]
        dice: [6, 3]
        expect: {Ada.hp: 15, Ada.grappled: true, Ada.restrained: true}
      - name: Venom that is saved against, and then shaken off with what came with it
        sides:
          party: {Ada: {hp: 20}}
          lair:
            Spider:
              features:
                Bite: {is: attack, damage: 1, save: {ability: con, dc: 11, damage: 2d4}, on_failure: [{conditions: [poisoned, paralyzed], lasts: save_ends, damage: 3}]}
        then: [{act: Bite, by: Spider}, {next: 2}]
        dice: [10, 2, 2, 10, 11]
        expect: {Ada.hp: 12, Ada.conditions: []}
      - name: Only the first attack is a charge
        sides:
          wood:
            Boar:
              actions: 2
              features:
                Gore: {is: attack, damage: 2, instead: {when: charging, damage: 5}, inflicts: [{conditions: [prone], charging: true}]}
          party: {Ada: {hp: 20}, Bo: {hp: 20}}
        then: [{act: Gore, by: Boar, to: Ada}, {act: Gore, by: Boar, to: Bo}]
        dice: [10, 10]
        expect: {Ada.hp: 15, Ada.prone: true, Bo.hp: 18, Bo.prone: false}
      - name: More damage with Advantage, and a killing blow
        sides:
          tomb: {Horror: {features: {Fist: {is: attack, damage: 2, instead: {when: advantage, damage: 9}, kills: true}}}}
          party: {Ada: {hp: 9, conditions: [restrained]}}
        then: [{act: Fist, by: Horror}]
        dice: [3, 10]
        expect: {Ada.dead: true}
      - name: Only one type of the damage drains and feeds
        sides:
          tomb:
            Leech:
              hp: 5
              max_hp: 20
              features:
                Bite: {is: attack, damage: 2, extra: [{damage: 6, damage_type: necrotic}], drains: necrotic, feeds: true}
          party: {Ada: {hp: 20}}
        then: [{act: Bite, by: Leech}]
        dice: [10]
        expect: {Ada.hp: 12, Ada.max_hp: 14, Leech.hp: 11}
      - name: A drain that does not feed
        sides:
          tomb: {Shade: {hp: 5, max_hp: 20, features: {Touch: {is: attack, damage: 6, damage_type: necrotic, drains: necrotic}}}}
          party: {Ada: {hp: 20}}
        then: [{act: Touch, by: Shade}]
        dice: [10]
        expect: {Ada.max_hp: 14, Shade.hp: 5}

  save:
    like: monster_action
    description: Something that its targets save against, such as a breath or a gaze.
    fields:
      ability: {type: ability, default: dex}
      dc: {type: difficulty_class, default: 10}
      area: {type: shape, optional: true}
      feet: {type: amount, description: The size of the area.}
      up_to: {type: integer, min: 1, default: 1, description: "How many targets it has, if it has no area."}
      reach: {type: reach, default: ranged}
      size: any_size
      spares: spared
      only_if: {type: list, of: condition_name, default: [], description: A target must have one of these.}
      damage: no_dice
      damage_type: {type: damage_kind, default: force}
      extra: extra_damage
      half: {type: boolean, default: true, description: "A save halves the damage. Otherwise, it stops all of it."}
      magical: magic
      on_failure: {type: effects, description: What a failed save does besides damage.}
      drains: {type: damage_kind, optional: true, description: Damage of this type lowers the Hit Point maximum too.}
      feeds: {type: flag, description: The monster regains what it drains.}
      fells_at: {type: amount, description: "Whoever fails with this many Hit Points or fewer drops to 0."}
      kills: {type: flag, description: Whoever it fells dies.}
      once_each: {type: flag, description: Whoever saves is proof against it from then on.}
      once_ever: {type: flag, description: "So is whoever fails, once it has passed."}
      alone: {type: boolean, default: true, advanced: true, description: The tactics may use it outside a Multiattack.}
      proof: {type: list, of: character, default: [], refills: long_rest, advanced: true}
    action:
      when: has_room(self, on_failure)
      message: "{self} has no room for another."
      targets: >
        [foe for foe in having_any(in_reach(self) if reach == melee else in_range(self), only_if, self)
        if is_open_to(foe, size, spares) and foe not in proof]
      up_to: up_to if area == none else caught_by(area, feet)
      aim: worth_catching(self, targets, area, damage, damage_type, on_failure)
      # While a foe is helpless, the action is better spent on doing damage.
      wise: >
        timely(self, takes) and (self.lending or (alone
        and (max_roll(damage) > 0 or takes != action or recharge != none or all([can_act(foe) for foe in in_range(self)]))))
      steps:
        - set:
            frail: "[each for each in targets if each.hp <= fells_at] if fells_at > 0 else []"
          explain: false
        - id: save
          call: catch_all
          with: {attacker: self}
        - if: once_each or once_ever
          explain: false
          then:
            - set:
                proof: proof + [each for each in targets if once_ever or each not in failed]
              explain: false
        - for_each: "[each for each in frail if each in failed and not each.dead and (kills or each.hp > 0)]"
          as: target
          explain: false
          do:
            - if: kills
              explain: false
              then:
                - call: die
              else:
                - call: lose_hit_points
                  with: {lost: target.hp}
    examples:
      - name: A breath catches two, and comes back on a 5
        sides:
          lair: {Drake: {features: {Breath: {is: save, dc: 12, area: cone, feet: 15, damage: 2d6, damage_type: fire, recharge: 5}}}}
          party: {Ada: {hp: 20}, Bo: {hp: 20}, Cy: {hp: 20}}
        then: [{act: Breath, by: Drake}, next]
        dice: [4, 5, 11, 12, 5]
        expect: {Ada.hp: 11, Bo.hp: 16, Cy.hp: 20, Drake.breath.ready: 1}
      - name: Two failed saves turn to stone
        sides:
          party: {Ada: {}}
          lair: {Lizard: {features: {Gaze: {is: save, ability: con, dc: 12, on_failure: [{conditions: [restrained], lasts: target_turn_end, worsens: {to: petrified}}]}}}}
        then: [{act: Gaze, by: Lizard}, {next: 2}]
        dice: [11, 11]
        expect: {Ada.petrified: true, Ada.restrained: false}
      - name: The second save ends it
        sides:
          party: {Ada: {}}
          lair: {Lizard: {features: {Gaze: {is: save, dc: 12, on_failure: [{conditions: [blinded], lasts: target_turn_end, worsens: {to: petrified}}]}}}}
        then: [{act: Gaze, by: Lizard}, {next: 2}]
        dice: [11, 12]
        expect: {Ada.conditions: []}
      - name: A sleep that a blow ends
        sides:
          party: {Ada: {}}
          lair: {Drake: {features: {Sigh: {is: save, dc: 12, on_failure: [{conditions: [incapacitated], lasts: target_turn_end, worsens: {to: unconscious, ends_on_damage: true}}]}}}}
        then: [{act: Sigh, by: Drake}, {next: 2}, {run: deal_damage, inputs: {target: Ada, damage: 1, damage_type: cold}}]
        dice: [11, 11]
        expect: {Ada.conditions: [prone]}
      - name: The frail are felled, and whoever saves is proof against it
        sides:
          reef: {Hag: {features: {Glare: {is: save, dc: 12, up_to: 2, damage: 1, half: false, fells_at: 20, once_each: true}}}}
          party: {Ada: {hp: 20}, Bo: {hp: 20}}
        then: [{act: Glare, by: Hag, to: [Ada, Bo]}]
        dice: [11, 12]
        expect: {Ada.dying: true, Bo.hp: 20, Hag.glare.proof: [Bo]}
      - name: With one foe stunned, the tactics bite
        sides:
          lair:
            Drake:
              features:
                Gaze: {is: save, on_failure: [{conditions: [stunned]}]}
                Bite: {is: attack, damage: 4}
          party: {Ada: {conditions: [stunned]}, Bo: {}}
        then: [{run: take_turn, inputs: {who: Drake}}]
        dice: [10, 10]
        expect: {Ada.hp: 6}
      - name: Or slain
        sides:
          sky: {Angel: {features: {Arrow: {is: save, dc: 12, damage: 1, fells_at: 100, kills: true}}}}
          party: {Ada: {hp: 100}}
        then: [{act: Arrow, by: Angel}]
        dice: [11]
        expect: {Ada.dead: true}

  unavoidable:
    like: monster_action
    description: Harm that needs no attack roll and allows no save.
    fields:
      area: {type: shape, optional: true}
      feet: {type: amount, description: The size of the area.}
      size: any_size
      only_if: {type: list, of: condition_name, default: [], description: A target must have one of these.}
      damage: no_dice
      damage_type: {type: damage_kind, default: force}
      inflicts: {type: effects, description: What it does besides damage.}
    action:
      when: has_room(self, inflicts)
      message: "{self} has no room for another."
      targets: "[foe for foe in having_any(in_range(self), only_if, self) if is_at_most(foe, size)]"
      up_to: 1 if area == none else caught_by(area, feet)
      aim: worth_catching(self, targets, area, damage, damage_type, inflicts)
      wise: timely(self, takes)
      steps:
        - for_each: targets
          as: target
          explain: false
          do:
            - if: max_roll(damage) > 0
              explain: false
              then:
                - call: deal_damage
            - for_each: inflicts
              as: effect
              explain: false
              do:
                - call: afflict
                  with: {attacker: self}
    examples:
      - name: A shock that fells the two nearest
        sides:
          hill: {Titan: {features: {Stamp: {is: unavoidable, area: emanation, feet: 10, damage: 3, inflicts: [{conditions: [prone]}]}}}}
          party: {Ada: {}, Bo: {}, Cy: {}}
        then: [{act: Stamp, by: Titan}]
        expect: {Bo.hp: 7, Bo.prone: true, Cy.hp: 10}
      - name: Room for two
        sides:
          pond: {Toad: {actions: 2, features: {Gulp: {is: unavoidable, inflicts: [{ailment: swallowed, holds: 2}]}}}}
          party: {Ada: {}, Bo: {}}
        then: [{act: Gulp, by: Toad}, {act: Gulp, by: Toad}]
        expect: {Ada.swallowed: true, Bo.swallowed: true}

  multiattack:
    label: Multiattack
    like: monster_action
    description: Several of the monster's other actions, for the price of one. They go to another foe once the target falls.
    fields:
      attacks:
        type: list
        default: []
        of:
          type: record
          fields:
            times: {type: integer, min: 1, default: 1}
            of: action_names
    action:
      targets: in_range(self)
      aim: preferred(self, targets)
      wise: timely(self, takes)
      steps:
        - set:
            self.quarry: self.quarry if self.between_turns else target
          explain: false
        - for_each: attacks
          as: part
          explain: false
          do:
            - repeat: part.times
              explain: false
              do:
                - call: use_one_of
                  with: {who: self, of: part.of}
    examples:
      - name: The bite needs the grapple that a claw gives
        sides:
          tomb:
            Horror:
              features:
                multiattack: {attacks: [{times: 2, of: [Claw]}, {of: [Bite]}]}
                Claw: {is: attack, damage: 2, inflicts: [{conditions: [grappled], lasts: escape}]}
                Bite: {is: attack, damage: 5, only_if: [grappled]}
          party: {Bo: {}, Ada: {hp: 20}}
        then: [{act: multiattack, by: Horror, to: Ada}]
        dice: [9, 10, 10]
        expect: {Ada.hp: 13, Horror.actions: 0}

  one_of:
    like: monster_action
    description: One of the monster's other actions, at this one's price. Most Legendary Actions are such.
    fields:
      of: {type: action_names, default: []}
      in_vain: {type: flag, refills: turn_start, advanced: true, description: None of them would serve this round.}
    action:
      targets: in_range(self)
      aim: preferred(self, targets)
      wise: timely(self, takes) and not in_vain
      steps:
        - set:
            self.quarry: self.quarry if self.between_turns else target
          explain: false
        - call: use_one_of
          with: {who: self}
        - if: used == 0
          explain: false
          then:
            - say: It would do no good now, so nothing is spent.
            - set:
                in_vain: true
                ready: 1
                uses: min(uses + 1, full(uses))
                self.actions: base(self.actions) + (takes == action)
                self.bonus_actions: base(self.bonus_actions) + (takes == bonus_action)
                self.legendary_actions: base(self.legendary_actions) + costs * (takes == legendary)
              explain: false
            - if: self.between_turns
              explain: false
              then:
                - {act: self, spending: legendary_actions, times: 1}
    examples:
      - name: A Legendary Action comes after someone else's turn
        sides:
          party: {Ada: {hp: 20}}
          lair:
            Drake:
              legendary_actions: 3
              features:
                Rend: {is: attack, damage: 4}
                Pounce: {is: one_of, of: [Rend], takes: legendary, costs: 2}
        then: [{event: turn_end, to: Ada}, {event: turn_end, to: Ada}]
        dice: [10]
        expect: {Ada.hp: 16, Drake.legendary_actions: 1}
      - name: If one would do no good, the next is taken
        sides:
          party: {Ada: {}}
          lair:
            Drake:
              legendary_actions: 1
              features:
                Chew: {is: attack, damage: 9, only_if: [grappled]}
                Gnaw: {is: one_of, of: [Chew], takes: legendary}
                Lash: {is: attack, damage: 4, takes: legendary}
        then: [{event: turn_end, to: Ada}]
        dice: [10]
        expect: {Ada.hp: 6, Drake.legendary_actions: 0}
      - name: A use is kept if there is nothing to use it on
        sides:
          temple:
            Priest: {features: {Aid: {is: one_of, of: [healing_word], takes: bonus_action, uses: 1}, healing_word: {}}}
          party: {Ada: {}}
        then: [{act: Aid, by: Priest}]
        expect: {Priest.aid.uses: 1, Priest.bonus_actions: 1}

  invisibility:
    label: Invisibility
    like: turn_spell
    description: The caster cannot be seen until they attack or force a save. The tactics never spend a whole action on it.
    with: {spell_level: 2, minutes: 60}
    changes:
      - in: use_weapon
        self: attacker
        after: to_hit
        steps:
          - remove: vanished
            from: self
      - in: save_or_suffer
        self: attacker
        after: save
        steps:
          - remove: vanished
            from: self
    action:
      wise: (takes != action or self.between_turns) and is_free_to_cast(self, takes, minutes)
      steps:
        - call: cast_spell
          with: {caster: self}
        - set:
            uses: uses_left
          explain: false
        - apply: vanished
          to: self
          by: self
          while: concentrating
    examples:
      - name: Advantage for one attack
        sides:
          hills: {Ogre: {features: {invisibility: {at_will: true, takes: bonus_action}, Claw: {is: attack, damage: 4}}}}
          party: {Ada: {}}
        then: [{act: invisibility, by: Ogre}, {act: Claw, by: Ogre}]
        dice: [2, 10]
        expect: {Ada.hp: 6, Ogre.invisible: false}
      - name: A breath gives it away too
        sides:
          hills: {Drake: {features: {invisibility: {at_will: true, takes: bonus_action}, Breath: {is: save, damage: 4}}}}
          party: {Ada: {}}
        then: [{act: invisibility, by: Drake}, {act: Breath, by: Drake}]
        dice: [2]
        expect: {Drake.invisible: false}

  web:
    label: Web
    like: binding_spell
    description: Restrains those in a cube until they break free.
    with: {spell_level: 2, minutes: 60, ability: dex, condition: restrained, immunity: restrained, lasts: escape, shape: cube, feet: 20}
    examples:
      - name: Stuck fast
        sides:
          lair: {Spinner: {features: {web: {at_will: true}}}}
          party: {Ada: {}}
        then: [{act: web, by: Spinner, to: Ada}]
        dice: [9]
        expect: {Ada.restrained: true}

  rampage:
    label: Rampage
    description: One more attack, as a Bonus Action, after damaging a foe who was already Bloodied.
    fields:
      of: {type: action_names, default: []}
      uses: {type: amount, default: 1, refills: long_rest}
    changes:
      - in: use_weapon
        self: attacker
        after: harm
        when: damage > 0 and (target.hp + damage) * 2 <= target.max_hp and len(in_range(self)) > 0
        cost: {self.bonus_actions: 1, uses: 1}
        ask: Does {self} go on a rampage?
        steps:
          - call: use_one_of
            with: {who: self}
    examples:
      - name: The scent of blood
        sides:
          pack: {Hyena: {features: {Bite: {is: attack, damage: 3}, rampage: {of: [Bite]}}}}
          party: {Ada: {hp: 10, max_hp: 20}}
        then: [{act: Bite, by: Hyena}]
        dice: [10, 10]
        expect: {Ada.hp: 4}

  # Reactions

  parry:
    label: Parry
    description: A Reaction that raises the Armour Class against one melee attack.
    fields:
      bonus: {type: integer, default: 2}
    changes:
      - in: use_weapon
        self: target
        after: to_hit
        when: hit and natural != 20 and not weapon.ranged and total < self.ac + bonus
        cost: {self.reactions: 1}
        ask: Does {self} parry?
        steps:
          - set:
              hit: false
    examples:
      - name: Once a round
        characters: {Ada: {}, Duellist: {features: [parry]}}
        then:
          - {run: use_weapon, inputs: {attacker: Ada, target: Duellist}}
          - {run: use_weapon, inputs: {attacker: Ada, target: Duellist}}
        dice: [11, 11, 3]
        expect: {Duellist.hp: 7}

  # Traits that help or hinder a roll

  pack_tactics:
    label: Pack Tactics
    description: Attacks with Advantage while an ally is up in the front rank.
    changes:
      - in: use_weapon
        self: attacker
        after: advantage
        steps:
          - set:
              advantage: advantage or has_help(self)
    examples:
      - name: Two wolves
        sides:
          pack: {Wolf: {features: [pack_tactics], copies: 2}}
          party: {Ada: {}}
        then: [{run: use_weapon, inputs: {attacker: Wolf 1, target: Ada}}]
        dice: [2, 10, 3]
        expect: {Ada.hp: 7}

  ganging_up:
    description: Once a turn, a weapon's hit does more while an ally is up in the front rank.
    fields:
      dice: {type: dice, default: 2d6}
      or_advantage: {type: flag, description: "As with a rogue, Advantage serves as well, and Disadvantage spoils it."}
      ready: once_a_turn
    changes:
      - in: use_weapon
        self: attacker
        after: damage
        when: not spell and (advantage > disadvantage if or_advantage and advantage != disadvantage else has_help(self))
        cost: {ready: 1}
        steps:
          - call: add_damage
            with: {kind: weapon.damage_type}
    examples:
      - name: Shoulder to shoulder
        sides:
          host: {Soldier: {features: [ganging_up], copies: 2}}
          party: {Ada: {}}
        then: [{run: use_weapon, inputs: {attacker: Soldier 1, target: Ada}}]
        dice: [10, 1, 2, 3]
        expect: {Ada.hp: 4}

  blood_frenzy:
    label: Blood Frenzy
    description: Attacks anyone who is hurt with Advantage.
    changes:
      - in: use_weapon
        self: attacker
        after: advantage
        steps:
          - set:
              advantage: advantage or target.hp < target.max_hp
    examples:
      - name: A scratch is enough
        characters: {Shark: {features: [blood_frenzy]}, Ada: {hp: 9, max_hp: 10}}
        then: [{run: use_weapon, inputs: {attacker: Shark, target: Ada}}]
        dice: [2, 10, 3]
        expect: {Ada.hp: 6}

  bloodied_fury:
    label: Bloodied Fury
    description: Attacks with Advantage while Bloodied.
    changes:
      - in: use_weapon
        self: attacker
        after: advantage
        steps:
          - set:
              advantage: advantage or is_bloodied(self)
    examples:
      - name: At half
        characters: {Boar: {hp: 5, max_hp: 10, features: [bloodied_fury]}, Ada: {}}
        then: [{run: use_weapon, inputs: {attacker: Boar, target: Ada}}]
        dice: [2, 10, 3]
        expect: {Ada.hp: 7}

  bloodied_frenzy:
    label: Bloodied Frenzy
    description: Attacks and saves with Advantage while Bloodied.
    changes:
      - in: use_weapon
        self: attacker
        after: advantage
        steps:
          - set:
              advantage: advantage or is_bloodied(self)
      - in: saving_throw
        before: save
        steps:
          - set:
              advantage: advantage or is_bloodied(self)
    examples:
      - name: Both rolls
        characters: {Raider: {hp: 5, max_hp: 10, features: [bloodied_frenzy]}, Ada: {}}
        then:
          - {run: use_weapon, inputs: {attacker: Raider, target: Ada}}
          - {run: saving_throw, inputs: {target: Raider, ability: wis, dc: 10}}
        dice: [2, 10, 3, 2, 10]
        expect: {Ada.hp: 7, saved: true}

  aura_of_authority:
    label: Aura of Authority
    description: "It and its allies attack and save with Advantage. Ruling: the aura reaches those of its own rank."
    changes:
      - in: use_weapon
        self: allies(attacker) + [attacker]
        after: advantage
        steps:
          - set:
              advantage: advantage or (can_act(self) and self.rank == attacker.rank)
      - in: saving_throw
        self: allies(target) + [target]
        before: save
        steps:
          - set:
              advantage: advantage or (can_act(self) and self.rank == target.rank)
    examples:
      - name: A soldier beside the captain
        sides:
          host: {Captain: {features: [aura_of_authority]}, Soldier: {}}
          party: {Ada: {}}
        then:
          - {run: use_weapon, inputs: {attacker: Soldier, target: Ada}}
          - {run: saving_throw, inputs: {target: Soldier, ability: wis, dc: 10}}
        dice: [2, 10, 3, 2, 10]
        expect: {Ada.hp: 7, saved: true}

  blurred_form:
    label: Blurred Form
    description: Is attacked with Disadvantage, unless incapacitated.
    changes:
      - in: use_weapon
        self: target
        after: disadvantage
        steps:
          - set:
              disadvantage: disadvantage or can_act(self)
    examples:
      - name: The lower die
        characters: {Ada: {}, Wisp: {features: [blurred_form]}}
        then: [{run: use_weapon, inputs: {attacker: Ada, target: Wisp}}]
        dice: [19, 2]
        expect: {hit: false}

  unseen:
    description: Is always invisible.
    changes:
      - in: use_weapon
        self: attacker
        after: advantage
        steps:
          - set:
              advantage: true
      - in: use_weapon
        self: target
        after: disadvantage
        steps:
          - set:
              disadvantage: true
    examples:
      - name: Both ways
        characters: {Ada: {}, Stalker: {features: [unseen]}}
        then:
          - {run: use_weapon, inputs: {attacker: Stalker, target: Ada}}
          - {run: use_weapon, inputs: {attacker: Ada, target: Stalker}}
        dice: [2, 10, 3, 19, 2]
        expect: {Ada.hp: 7, hit: false}

  aversion_to_fire:
    label: Aversion to Fire
    description: After fire damage, attacks with Disadvantage until its next turn ends.
    fields:
      singed: {type: flag, refills: [turn_end, combat_end], advanced: true}
    changes:
      - in: take_damage
        self: target
        after: immunity
        steps:
          - set:
              singed: singed or (kind == fire and amount > 0)
            explain: false
      - in: use_weapon
        self: attacker
        after: disadvantage
        steps:
          - set:
              disadvantage: disadvantage or singed
    examples:
      - name: A torch
        characters: {Ada: {}, Golem: {features: [aversion_to_fire]}}
        then:
          - {run: deal_damage, inputs: {target: Golem, damage: 1, damage_type: fire}}
          - {run: use_weapon, inputs: {attacker: Golem, target: Ada}}
        dice: [19, 2]
        expect: {hit: false}

  magic_resistance:
    label: Magic Resistance
    description: Saves against magic with Advantage.
    changes:
      - in: saving_throw
        before: save
        steps:
          - set:
              advantage: advantage or magical
    examples:
      - name: The higher die
        characters: {Imp: {features: [magic_resistance]}}
        then: [{run: saving_throw, inputs: {target: Imp, ability: wis, dc: 10, magical: true}}]
        dice: [2, 10]
        expect: {saved: true}

  greater_magic_resistance:
    label: Greater Magic Resistance
    description: Makes every save against magic, and no spell attack hits it.
    changes:
      - in: saving_throw
        after: result
        steps:
          - set:
              saved: saved or magical
      - in: use_weapon
        self: target
        after: to_hit
        steps:
          - set:
              hit: hit and not spell
    examples:
      - name: Neither kind of spell works
        characters: {Ada: {}, Fiend: {features: [greater_magic_resistance]}}
        then:
          - {run: use_weapon, inputs: {attacker: Ada, target: Fiend, spell: true}}
          - {run: saving_throw, inputs: {target: Fiend, ability: wis, dc: 10, magical: true}}
        dice: [19, 2]
        expect: {Fiend.hp: 10, saved: true}

  legendary_resistance:
    label: Legendary Resistance
    description: >
      A few times a day, turns a failed save into a success. The tactics keep the last use for something worse than light damage,
      and spend none on concentration.
    fields:
      uses: {type: amount, default: 3, refills: long_rest}
    changes:
      - in: saving_throw
        after: result
        when: not saved
        cost: {uses: 1}
        ask: Does {self} use Legendary Resistance?
        wise: >
          (magical or ability != con or not has(self, concentrating))
          and (uses > 1 or len(rolls) == 0 or sum([part.amount for part in rolls]) * 2 >= self.hp)
        steps:
          - set:
              saved: true
    examples:
      - name: One of three
        characters: {Drake: {features: [legendary_resistance]}}
        then: [{run: saving_throw, inputs: {target: Drake, ability: wis, dc: 10}}]
        dice: [2]
        expect: {saved: true, Drake.legendary_resistance.uses: 2}
      - name: The last is not spent on a scratch
        characters: {Drake: {hp: 99, features: {legendary_resistance: {uses: 1}}}}
        then: [{run: force_save, inputs: {targets: [Drake], ability: dex, dc: 10, damage: 8}}]
        dice: [2]
        expect: {Drake.hp: 91, Drake.legendary_resistance.uses: 1}

  # Traits about Hit Points

  regeneration:
    label: Regeneration
    description: Regains Hit Points as each turn starts, unless it has taken certain damage since the last.
    fields:
      points: {type: amount, default: 10}
      stopped_by: damage_kinds
      stopped: {type: flag, refills: combat_end, advanced: true}
    changes:
      - in: take_damage
        self: target
        after: immunity
        steps:
          - set:
              stopped: stopped or (kind in stopped_by and amount > 0)
            explain: false
    triggers:
      turn_start:
        - if: 0 < self.hp < self.max_hp and not stopped
          explain: false
          then:
            - call: heal
              with: {target: self, amount: points}
        - set:
            stopped: false
          explain: false
    examples:
      - name: Fire stops it for one turn
        characters: {Troll: {hp: 20, max_hp: 90, features: {regeneration: {stopped_by: [fire]}}}}
        then: [{run: deal_damage, inputs: {target: Troll, damage: 1, damage_type: fire}}, {next: 2}]
        expect: {Troll.hp: 29}

  absorption:
    description: One type of damage heals it instead.
    fields:
      damage_type: {type: damage_kind, default: fire}
    changes:
      - in: take_damage
        self: target
        before: immunity
        steps:
          - if: kind == damage_type and not self.dead
            explain: false
            then:
              - call: heal
              - set:
                  amount: 0
                explain: false
    examples:
      - name: Stoked
        characters: {Golem: {hp: 20, max_hp: 90, features: [absorption]}}
        then: [{run: deal_damage, inputs: {target: Golem, damage: 7, damage_type: fire, extra: [{damage: 2, damage_type: cold}]}}]
        expect: {Golem.hp: 25}

  undead_fortitude:
    label: Undead Fortitude
    description: A Constitution save leaves it 1 Hit Point, unless the blow was radiant or a Critical Hit.
    changes:
      - in: lose_hit_points
        self: target
        after: record
        when: self.hp == 0 and not critical and radiant not in [part.damage_type for part in rolls]
        steps:
          - call: saving_throw
            with: {ability: con, dc: 5 + lost}
          - if: saved
            explain: false
            then:
              - set:
                  self.hp: 1
    examples:
      - name: It will not lie down
        characters: {Zombie: {hp: 3, monster: true, features: [undead_fortitude]}}
        then: [{run: deal_damage, inputs: {target: Zombie, damage: 7, damage_type: slashing}}]
        dice: [12]
        expect: {Zombie.hp: 1}
      - name: Or it will
        characters: {Zombie: {hp: 3, monster: true, features: [undead_fortitude]}}
        then: [{run: deal_damage, inputs: {target: Zombie, damage: 7, damage_type: slashing}}]
        dice: [11]
        expect: {Zombie.dead: true}

  swarm:
    label: Swarm
    description: Regains no Hit Points.
    changes:
      - in: heal
        before: restore
        steps:
          - set:
              amount: 0
    examples:
      - name: Past healing
        characters: {Rats: {hp: 3, max_hp: 9, features: [swarm]}}
        then: [{run: heal, inputs: {target: Rats, amount: 5}}]
        expect: {Rats.hp: 3}

  # Traits that harm

  retort:
    description: Whoever hits it in melee takes damage.
    fields:
      harm: {type: dice, default: 1d6}
      harm_type: {type: damage_kind, default: fire}
    changes:
      - in: use_weapon
        self: target
        after: harm
        when: close and not weapon.ranged
        steps:
          - call: deal_damage
            with: {target: attacker, damage: harm, damage_type: harm_type, critical: false}
    examples:
      - name: Too hot to touch
        characters: {Ada: {}, Ember: {features: [retort]}}
        then: [{run: use_weapon, inputs: {attacker: Ada, target: Ember}}]
        dice: [10, 1, 4]
        expect: {Ada.hp: 6}

  harmful_aura:
    description: Damages the nearest foes as each of its turns ends.
    fields:
      feet: {type: amount, default: 5}
      damage: {type: dice, default: 1d10}
      damage_type: {type: damage_kind, default: fire}
      extra: extra_damage
      while_able: needs_wits
    triggers:
      turn_end:
        - for_each: nearest_foes(self, feet) if can_act(self) or not while_able else []
          as: target
          explain: false
          do:
            - call: deal_damage
    examples:
      - name: The nearest only
        sides:
          forge: {Ember: {features: [harmful_aura]}}
          party: {Ada: {}, Bo: {}}
        then: [{event: turn_end, to: Ember}]
        dice: [4]
        expect: {Ada.hp: 6, Bo.hp: 10}

  noxious_aura:
    description: "The nearest foes save against it each round. Ruling: they do so as the monster's turn ends."
    fields:
      ability: {type: ability, default: con}
      dc: {type: difficulty_class, default: 10}
      feet: {type: amount, default: 5}
      damage: no_dice
      damage_type: {type: damage_kind, default: poison}
      extra: extra_damage
      half: {type: boolean, default: true}
      on_failure: effects
      once_each: {type: flag, description: Whoever saves is proof against it from then on.}
      once_ever: {type: flag, description: "So is whoever fails, once it has passed."}
      spares: spared
      while_able: needs_wits
      proof: {type: list, of: character, default: [], refills: long_rest, advanced: true}
    triggers:
      turn_end:
        - set:
            near: nearest_foes(self, feet) if can_act(self) or not while_able else []
            targets: "[foe for foe in near if foe not in proof and foe.creature_type not in spares]"
          explain: false
        - call: catch_all
          with: {attacker: self}
        - set:
            proof: proof + [each for each in targets if once_ever or (once_each and each not in failed)]
          explain: false
    examples:
      - name: One is sickened, and one is used to it
        sides:
          tomb: {Horror: {features: {noxious_aura: {feet: 10, once_each: true, on_failure: [{conditions: [poisoned], lasts: source_turn_start}]}}}}
          party: {Ada: {}, Bo: {}}
        then: [{event: turn_end, to: Horror}]
        dice: [9, 10]
        expect: {Ada.poisoned: true, Horror.noxious_aura.proof: [Bo]}

  death_burst:
    label: Death Burst
    description: When it dies, the nearest foes save against it.
    fields:
      ability: {type: ability, default: dex}
      dc: {type: difficulty_class, default: 10}
      feet: {type: amount, default: 5}
      damage: no_dice
      damage_type: {type: damage_kind, default: fire}
      extra: extra_damage
      half: {type: boolean, default: true}
      on_failure: effects
    triggers:
      went_out:
        - call: catch_all
          with:
            attacker: self
            targets: nearest_foes(self, feet)
    examples:
      - name: A last word
        sides:
          forge: {Ember: {hp: 1, monster: true, features: {death_burst: {damage: 2d6}}}}
          party: {Ada: {}}
        then: [{run: deal_damage, inputs: {target: Ember, damage: 1, damage_type: cold}}]
        dice: [3, 4, 9]
        expect: {Ada.hp: 3}

procedures:
  use_weapon:
    inputs:
      announced: {type: flag, advanced: true, passed_from: [make_attack], description: The action has said who attacks whom.}
      damage_with_advantage:
        type: dice
        optional: true
        advanced: true
        passed_from: [make_attack]
        description: "In place of the weapon's damage, if the attack has Advantage."

  saving_throw:
    inputs:
      rolls: {type: rolled_damage, default: [], advanced: true, description: The damage that the save is against.}

  take_damage:
    inputs:
      drains:
        type: damage_kind
        optional: true
        advanced: true
        passed_from: [use_weapon, make_attack, save_or_suffer, force_save, catch_all]
        description: Damage of this type lowers the Hit Point maximum too.
      feeds:
        type: flag
        advanced: true
        passed_from: [use_weapon, make_attack, save_or_suffer, force_save, catch_all]
        description: The attacker regains what is drained.

  use_one_of:
    description: A monster uses the first of some actions that will serve, without spending an action on it.
    advanced: true
    inputs:
      who: {type: character, description: Whose actions they are.}
      of: action_names
    steps:
      - stop: not can_act(who)
      - call: next_target
        with: {target: who.quarry, ranged: who.rank == back}
        explain: false
      - set:
          who.quarry: target
          who.lending: true
        explain: false
      - act: who
        only: of
        free: true
        as: used
      - set:
          who.lending: false
        explain: false
    outputs:
      used: amount
    examples:
      - name: The stunned leave off
        inputs: {who: {conditions: [stunned]}, of: [Bite]}
        expect: {used: 0}

  catch_all:
    description: Several targets save against damage and effects.
    advanced: true
    inputs:
      attacker: {type: character, description: Who causes it.}
      targets: {type: list, of: character, description: Who must save.}
      ability: ability
      dc: difficulty_class
      damage: {type: no_dice, description: The dice of its damage.}
      damage_type: {type: damage_kind, default: force}
      extra: extra_damage
      half: {type: boolean, default: true, description: A save halves the damage.}
      magical: magic
      on_failure: effects
    steps:
      - stop: len(targets) == 0
        explain: false
      - id: save
        call: force_save
      - for_each: failed
        as: target
        explain: false
        do:
          - for_each: on_failure
            as: effect
            explain: false
            do:
              - call: afflict
    outputs:
      failed: {type: list, of: character, default: [], description: Those who failed the save.}
    examples:
      - name: Set alight, slowed and bleeding
        characters: {Ada: {}, Imp: {}}
        inputs:
          attacker: Imp
          targets: [Ada]
          ability: dex
          dc: 10
          on_failure: [{ailment: burning}, {ailment: slowed}, {ailment: wounded, damage: 2}, {ailment: sapped}]
        then: [next]
        dice: [9, 3]
        expect: {Ada.hp: 5, Ada.reactions: 0, Ada.sapped: true}

  afflict:
    description: Gives one effect of a hit or of a failed save.
    advanced: true
    inputs:
      attacker: {type: character, description: Who causes it.}
      target: {type: character, description: Who suffers it.}
      effect: effect
      ability: {type: ability, default: con}
      dc: {type: difficulty_class, default: 10}
      magical: magic
      charge: {type: flag, description: The attacker has charged.}
    steps:
      - stop: target.dead or not is_open_to(target, effect.size, effect.spares) or (effect.charging and not charge)
        explain: false
      - set:
          lasts: effect.lasts
          dc: dc if effect.dc == none else effect.dc
          first: effect.conditions[0] if effect.conditions else none
          with_it: effect.conditions[1:] if lasts == save_ends else []
        explain: false
      - id: ailment
        if: effect.ailment != none
        explain: false
        then:
          - call: give_ailment
          - stop: true
      - id: conditions
        note: What comes with a condition that a save ends has no save of its own.
        for_each: effect.conditions
        as: condition
        explain: false
        do:
          - call: inflict
            with:
              lasts: until_removed if condition in with_it else lasts
          - stop: condition == first and not has(target, first)
            explain: false
      - if: len(with_it) > 0 or max_roll(effect.damage) > 0 or effect.no_healing or effect.ends_on_damage
        explain: false
        then:
          - apply: lingering
            to: target
            by: attacker
            with:
              beside: first
              also: with_it
              held: lasts == escape
              harm: effect.damage
              damage_type: effect.damage_type
              no_healing: effect.no_healing
              ends_on_damage: effect.ends_on_damage
      - if: effect.worsens != none
        explain: false
        then:
          - apply: worsening
            to: target
            by: attacker
            with:
              ability: ability
              dc: dc
              to: effect.worsens.to
              lasts: effect.worsens.lasts
              ends_on_damage: effect.worsens.ends_on_damage
    examples:
      - name: Too large to knock down
        characters: {Wolf: {}, Ogre: {size: large}}
        inputs: {attacker: Wolf, target: Ogre, effect: {conditions: [prone], size: medium}}
        expect: {Ogre.prone: false}
      - name: A dead ooze holds no one
        characters: {Ada: {}, Ooze: {}}
        inputs: {attacker: Ooze, target: Ada, effect: {conditions: [restrained], lasts: escape, damage: 3}}
        then: [{run: die, inputs: {target: Ooze}}, next]
        expect: {Ada.hp: 10, Ada.restrained: false}
      - name: No healing while the poison lasts
        characters: {Ada: {hp: 3, max_hp: 9}, Imp: {}}
        inputs: {attacker: Imp, target: Ada, effect: {conditions: [poisoned], no_healing: true}}
        then:
          - {next: 2}
          - {run: heal, inputs: {target: Ada, amount: 5}}
          - {remove: poisoned, from: Ada}
          - next
          - {run: heal, inputs: {target: Ada, amount: 1}}
        expect: {Ada.hp: 4}

  give_ailment:
    description: Gives an effect that is none of the game's usual conditions.
    advanced: true
    inputs:
      attacker: {type: character, description: Who causes it.}
      target: {type: character, description: Who suffers it.}
      effect: effect
    steps:
      - match: effect.ailment
        explain: false
        cases:
          burning:
            - apply: burning
              to: target
              for: 1 minute
          wounded:
            - apply: wounded
              to: target
              for: 1 minute
              with: {damage: effect.damage}
          slowed:
            - apply: slowed
              to: target
              for: 1 round
          sapped:
            - apply: sapped
              to: target
              for: 1 round
              by: attacker
          exposed:
            - apply: exposed
              to: target
              for: 1 round
              by: attacker
        else:
          - remove: caught
            from: target
            by: attacker
          - if: not has(attacker, gorged)
            explain: false
            then:
              - apply: gorged
                to: attacker
          - apply: swallowed
            to: target
            by: attacker
            while: gorged
            with:
              eater: attacker
              damage: effect.damage
              damage_type: effect.damage_type
              extra: effect.extra
              spits_at: effect.spits_at
              dc: effect.dc or 10
    examples:
      - name: Swallowed until the monster dies
        characters: {Ada: {}, Worm: {}}
        inputs: {attacker: Worm, target: Ada, effect: {ailment: swallowed, damage: 4, damage_type: acid}}
        then: [next, {run: die, inputs: {target: Worm}}]
        expect: {Ada.hp: 6, Ada.conditions: []}
      - name: Or until it is hurt enough from inside
        sides:
          party: {Ada: {}}
          deep: {Worm: {hp: 30}}
        inputs: {attacker: Worm, target: Ada, effect: {ailment: swallowed, spits_at: 3, dc: 15}}
        then:
          - {run: use_weapon, inputs: {attacker: Ada, target: Worm}}
          - {event: turn_end, to: Ada}
          - {run: use_weapon, inputs: {attacker: Ada, target: Worm}}
          - {event: turn_end, to: Ada}
        dice: [10, 10, 3, 15, 10, 10, 3, 14]
        expect: {Ada.conditions: [prone]}
      - name: Left open
        characters: {Ada: {}, Worg: {}}
        inputs: {attacker: Worg, target: Ada, effect: {ailment: exposed}}
        expect: {Ada.exposed: true}
