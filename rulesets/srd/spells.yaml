# The spells. Most only give numbers to one of the kinds in spellcasting.yaml, so copy the nearest to add your own.
format: 1
id: srd-spells
name: Fifth edition SRD
extends: srd/spellcasting.yaml

conditions:
  shielded:
    description: Has 5 more Armour Class until the next turn.
    modifiers: {ac: 5}
    ends_on: [turn_start, combat_end]
  wielding:
    label: wielding a Spiritual Weapon
    description: Has a Spiritual Weapon.
    fields:
      damage: {type: dice, advanced: true}
  drowsy:
    description: Is incapacitated, and falls asleep as the next turn ends unless a save is made.
    includes: [entranced]
    ends_on: [damaged]
    triggers:
      turn_end:
        - call: saving_throw
          with: {target: self, ability: wis, dc: source.spell_dc, magical: true}
        - if: not saved
          explain: false
          then:
            - apply: asleep
              by: source
              while: concentrating
        - remove: drowsy
  asleep:
    description: Is unconscious until hurt.
    includes: [entranced, unconscious]
    ends_on: [damaged]
  haunted:
    description: Attacks with Disadvantage, and saves against more psychic damage as each turn ends.
    fields:
      damage: {type: dice, advanced: true}
    triggers:
      turn_end:
        - call: force_save
          with: {attacker: source, targets: "[self]", ability: wis, dc: source.spell_dc, damage_type: psychic, half: false, magical: true}
        - if: len(failed) == 0
          explain: false
          then:
            - remove: haunted

changes:
  - in: use_weapon
    after: disadvantage
    steps:
      - set:
          disadvantage: disadvantage or has(attacker, haunted)

features:
  # Cantrips

  eldritch_blast:
    label: Eldritch Blast
    like: attack_spell
    description: A beam of force, or two from level 5.
    with: {damage: 1d10, rays_per_level: 1}
    examples:
      - name: Two beams at level 5
        sides:
          us: {Ada: {level: 5, features: [eldritch_blast]}}
          them: {Ogre: {hp: 99}}
        then: [{act: eldritch_blast, by: Ada}]
        dice: [10, 4, 10, 5]
        expect: {Ogre.hp: 90}

  fire_bolt:
    label: Fire Bolt
    like: attack_spell
    description: A bolt of fire.
    with: {damage: 1d10, per_level: 1d10, damage_type: fire}
    examples:
      - name: Two dice at level 5, which a Critical Hit doubles
        sides:
          us: {Ada: {level: 5, features: [fire_bolt]}}
          them: {Ogre: {hp: 99}}
        then: [{act: fire_bolt, by: Ada}]
        dice: [20, 4, 5, 1, 2]
        expect: {Ogre.hp: 87}

  ray_of_frost:
    label: Ray of Frost
    like: attack_spell
    description: A ray of cold. That it slows is not played.
    with: {damage: 1d8, per_level: 1d8, damage_type: cold}
    examples:
      - name: A hit
        sides:
          us: {Ada: {features: [ray_of_frost]}}
          them: {Ogre: {hp: 99}}
        then: [{act: ray_of_frost, by: Ada}]
        dice: [10, 8]
        expect: {Ogre.hp: 91}

  sacred_flame:
    label: Sacred Flame
    like: damage_spell
    description: Radiance, which a Dexterity save avoids.
    with: {damage: 1d8, per_level: 1d8, damage_type: radiant, half: false}
    examples:
      - name: A save stops all of it
        sides:
          us: {Ada: {features: [sacred_flame]}}
          them: {Ogre: {hp: 99}}
        then: [{act: sacred_flame, by: Ada}]
        dice: [8, 10]
        expect: {Ogre.hp: 99}

  starry_wisp:
    label: Starry Wisp
    like: attack_spell
    description: A mote of light. That it shows up the invisible is not played.
    with: {damage: 1d8, per_level: 1d8, damage_type: radiant}
    examples:
      - name: A hit
        sides:
          us: {Ada: {features: [starry_wisp]}}
          them: {Ogre: {hp: 99}}
        then: [{act: starry_wisp, by: Ada}]
        dice: [10, 8]
        expect: {Ogre.hp: 91}

  vicious_mockery:
    label: Vicious Mockery
    like: damage_spell
    description: An insult that stings, and spoils the next attack.
    with: {ability: wis, damage: 1d6, per_level: 1d6, damage_type: psychic, half: false}
    changes:
      - in: vicious_mockery
        at: end
        steps:
          - apply: sapped
            to: living(failed)
            for: 1 round
            by: self
    examples:
      - name: It stings
        sides:
          us: {Ada: {features: [vicious_mockery]}}
          them: {Ogre: {hp: 99}}
        then: [{act: vicious_mockery, by: Ada}]
        dice: [6, 9]
        expect: {Ogre.hp: 93, Ogre.sapped: true}

  # Level 1

  bane:
    label: Bane
    like: binding_spell
    description: Three foes take 1d4 from their attack rolls and saves.
    with: {spell_level: 1, minutes: 1, ability: cha, condition: baned, count: 3, fewest: 3}
    examples:
      - name: One of two fails
        sides:
          us: {Ada: {slots_1: 1, features: [bane]}}
          them: {Orc: {hp: 60, copies: 2}}
        then: [{act: bane, by: Ada}]
        dice: [9, 10]
        expect: {Orc 2.baned: true, Orc 1.baned: false}

  bless:
    label: Bless
    like: boon_spell
    description: Three friends add 1d4 to their attack rolls and saves.
    with: {spell_level: 1, minutes: 1, count: 3}
    examples:
      - name: The caster counts as a friend
        sides:
          us: {Ada: {slots_1: 1, features: [bless]}, Bo: {}}
          them: {Ogre: {hp: 99}}
        then: [{act: bless, by: Ada}]
        expect: {Ada.blessed: true, Bo.blessed: true}

  burning_hands:
    label: Burning Hands
    like: damage_spell
    description: A short fan of flame.
    with: {spell_level: 1, damage: 3d6, per_level: 1d6, damage_type: fire, shape: cone, feet: 15, fewest: 2}
    examples:
      - name: It catches two
        sides:
          us: {Ada: {slots_1: 1, features: [burning_hands]}}
          them: {Orc: {hp: 60, copies: 3}}
        then: [{act: burning_hands, by: Ada}]
        dice: [1, 2, 3, 9, 10]
        expect: {Orc 1.hp: 54, Orc 2.hp: 57, Orc 3.hp: 60}

  command:
    label: Command
    like: binding_spell
    description: The target grovels, and so loses a turn.
    with: {spell_level: 1, condition: commanded, lasts: target_turn_end}
    examples:
      - name: A turn spent on the floor
        sides:
          us: {Ada: {slots_1: 1, features: [command]}}
          them: {Ogre: {hp: 99}}
        then: [{act: command, by: Ada}, {next: 3}]
        dice: [9]
        expect: {Ogre.conditions: [prone]}

  cure_wounds:
    label: Cure Wounds
    like: healing_spell
    description: Healing by touch.
    with: {spell_level: 1, healing: 2d8, per_level: 2d8}
    examples:
      - name: With a level 2 slot
        sides:
          us: {Ada: {hp: 1, max_hp: 30, spell_bonus: 3, slots_2: 1, features: [cure_wounds]}}
        then: [{act: cure_wounds, by: Ada}]
        dice: [1, 2, 3, 4]
        expect: {Ada.hp: 14}

  dissonant_whispers:
    label: Dissonant Whispers
    like: damage_spell
    description: A tune that hurts the mind. That the target runs is not played.
    with: {spell_level: 1, ability: wis, damage: 3d6, per_level: 1d6, damage_type: psychic}
    examples:
      - name: A failed save
        sides:
          us: {Ada: {slots_1: 1, features: [dissonant_whispers]}}
          them: {Ogre: {hp: 99}}
        then: [{act: dissonant_whispers, by: Ada}]
        dice: [1, 2, 3, 9]
        expect: {Ogre.hp: 93}

  divine_smite:
    label: Divine Smite
    like: spell
    description: Radiant damage on top of a melee hit, and more against a Fiend or an Undead.
    with: {spell_level: 1, takes: bonus_action, grows: true}
    changes:
      - in: use_weapon
        self: attacker
        after: damage
        when: not spell and not weapon.ranged and can_cast(self, level, uses, at_will)
        cost: {self.bonus_actions: 1}
        ask: Cast Divine Smite?
        wise: target.hp > sum([part.amount for part in rolls]) and is_worth_a_slot(self, level, target.hp * (2 if critical else 1))
        steps:
          - call: cast_spell
            with: {caster: self, damage_type: radiant}
            as: cast
          - set: {uses: cast.uses_left}
          - call: add_damage
            with:
              dice: (cast.slot + (2 if target.creature_type in [fiend, undead] else 1))d8
              kind: radiant
    examples:
      - name: Three dice against the undead
        sides:
          us: {Ada: {slots_1: 1, features: [divine_smite]}}
          them: {Wight: {hp: 60, creature_type: undead}}
        then: [{run: use_weapon, inputs: {attacker: Ada, target: Wight}}]
        dice: [10, 4, 1, 2, 3]
        expect: {Wight.hp: 50, Ada.slots_1: 0}

  entangle:
    label: Entangle
    like: binding_spell
    description: Weeds hold those in a square until they break free.
    with:
      spell_level: 1
      minutes: 1
      ability: str
      lasts: escape
      immunity: restrained
      shape: cube
      feet: 20
      fewest: 2
    examples:
      - name: Both are held
        sides:
          us: {Ada: {slots_1: 1, features: [entangle]}}
          them: {Orc: {hp: 60, copies: 2}}
        then: [{act: entangle, by: Ada}]
        dice: [9, 9]
        expect: {Orc 1.restrained: true, Orc 2.restrained: true}

  faerie_fire:
    label: Faerie Fire
    like: binding_spell
    description: Those in a cube glow, and are attacked with Advantage.
    with: {spell_level: 1, minutes: 1, ability: dex, condition: outlined, shape: cube, feet: 20}
    examples:
      - name: The better die hits
        sides:
          us: {Ada: {slots_1: 1, features: [faerie_fire]}}
          them: {Ogre: {hp: 99}}
        then: [{act: faerie_fire, by: Ada}, {run: use_weapon, inputs: {attacker: Ada, target: Ogre}}]
        dice: [9, 2, 10, 4]
        expect: {Ogre.hp: 95}

  guiding_bolt:
    label: Guiding Bolt
    like: attack_spell
    description: A bolt of light, which leaves an opening for the next attack.
    with: {spell_level: 1, damage: 4d6, per_level: 1d6, damage_type: radiant, condition: exposed}
    examples:
      - name: A hit
        sides:
          us: {Ada: {slots_1: 1, features: [guiding_bolt]}}
          them: {Ogre: {hp: 99}}
        then: [{act: guiding_bolt, by: Ada}]
        dice: [10, 1, 2, 3, 4]
        expect: {Ogre.hp: 89, Ogre.exposed: true}

  healing_word:
    label: Healing Word
    like: healing_spell
    description: A little healing, from afar.
    with: {spell_level: 1, takes: bonus_action, healing: 2d4, per_level: 2d4}
    examples:
      - name: It leaves the action free
        sides:
          us: {Ada: {slots_1: 1, features: [healing_word]}, Bo: {hp: 0, max_hp: 9, conditions: [dying]}}
        then: [{act: healing_word, by: Ada}]
        dice: [1, 2]
        expect: {Bo.hp: 3, Ada.actions: 1}

  hellish_rebuke:
    label: Hellish Rebuke
    like: spell
    description: Fire, for whoever has just hit the caster.
    with: {spell_level: 1, takes: reaction, grows: true}
    changes:
      - in: use_weapon
        self: target
        after: harm
        when: damage > 0 and not self.dead and (uses > 0 or at_will or slot_for(self, level) > 0)
        cost: {self.reactions: 1}
        ask: Cast Hellish Rebuke?
        wise: fire not in attacker.immunities and is_bloodied(self) and is_worth_a_slot(self, level, attacker.hp)
        steps:
          - call: cast_spell
            with: {caster: self, damage: 2d10, per_level: 1d10, damage_type: fire}
            as: cast
          - set: {uses: cast.uses_left}
          - call: force_save
            with:
              attacker: self
              targets: "[attacker]"
              ability: dex
              dc: self.spell_dc
              damage: cast.first_roll
              damage_type: fire
              magical: true
            as: rebuke
    examples:
      - name: A blow is answered
        sides:
          us: {Ada: {hp: 8, slots_1: 1, features: [hellish_rebuke]}}
          them: {Ogre: {hp: 99}}
        then: [{run: use_weapon, inputs: {attacker: Ogre, target: Ada}}]
        dice: [10, 4, 5, 6, 9]
        expect: {Ogre.hp: 88}

  hex:
    label: Hex
    like: marking_spell
    description: A curse that adds necrotic damage to each hit. Its effect on ability checks is not played.
    with: {spell_level: 1, takes: bonus_action, minutes: 60, kind: necrotic}
    examples:
      - name: A die more
        sides:
          us: {Ada: {slots_1: 1, features: [hex]}}
          them: {Ogre: {hp: 99}}
        then: [{act: hex, by: Ada}, {run: multiattack, inputs: {attacker: Ada}}]
        dice: [10, 4, 6]
        expect: {Ogre.hp: 89}

  hunters_mark:
    label: Hunter's Mark
    like: marking_spell
    description: A mark that adds force damage to each hit.
    with: {spell_level: 1, takes: bonus_action, minutes: 60}
    examples:
      - name: It moves on for no slot
        sides:
          us: {Ada: {slots_1: 1, features: [hunters_mark]}}
          them: {Orc: {hp: 60, copies: 2}}
        then:
          - {act: hunters_mark, by: Ada}
          - {run: lose_hit_points, inputs: {target: Orc 1, lost: 60}}
          - next
          - {act: hunters_mark, by: Ada}
        expect: {Ada.marking.prey: Orc 2}

  ice_knife:
    label: Ice Knife
    like: attack_spell
    description: A shard of ice, which bursts whether or not it hits. The burst catches its target alone.
    with: {spell_level: 1, damage: 1d10, damage_type: piercing}
    changes:
      - in: ice_knife
        at: end
        steps:
          - call: force_save
            with:
              attacker: self
              targets: "[target] if target.hp > 0 else []"
              ability: dex
              dc: self.spell_dc
              damage: (slot + 1)d6
              damage_type: cold
              half: false
              magical: true
    examples:
      - name: The shard and the burst
        sides:
          us: {Ada: {slots_1: 1, features: [ice_knife]}}
          them: {Ogre: {hp: 99}}
        then: [{act: ice_knife, by: Ada}]
        dice: [10, 5, 1, 2, 9]
        expect: {Ogre.hp: 91}

  inflict_wounds:
    label: Inflict Wounds
    like: damage_spell
    description: A withering touch.
    with: {spell_level: 1, ability: con, damage: 2d10, per_level: 1d10, damage_type: necrotic}
    examples:
      - name: A save halves it
        sides:
          us: {Ada: {slots_1: 1, features: [inflict_wounds]}}
          them: {Ogre: {hp: 99}}
        then: [{act: inflict_wounds, by: Ada}]
        dice: [5, 6, 10]
        expect: {Ogre.hp: 94}

  magic_missile:
    label: Magic Missile
    like: attack_spell
    description: Three darts that never miss, though Shield stops them if it is already up.
    with: {spell_level: 1, damage: 1d4+1, rays: 3, rays_per_level: 1}
    action:
      steps:
        - call: cast_spell
          with: {caster: self}
        - set: {uses: uses_left}
        - repeat: rays + boost
          explain: false
          do:
            - call: next_target
              with: {who: self, ranged: true}
              as: next
              explain: false
            - stop: next.target == none
              explain: false
            - call: deal_damage
              with:
                target: next.target
                damage: 0 if has(next.target, shielded) else damage + bonus
            - set:
                bonus: 0
              explain: false
    examples:
      - name: Each dart finds a foe who still stands
        sides:
          us: {Ada: {slots_1: 1, features: [magic_missile]}}
          them: {Rat: {hp: 2, monster: true, copies: 2}}
        then: [{act: magic_missile, by: Ada}]
        dice: [1, 4]
        expect: {Rat 1.dead: true, Rat 2.dead: true}

  ray_of_sickness:
    label: Ray of Sickness
    like: attack_spell
    description: A ray that poisons.
    with: {spell_level: 1, damage: 2d8, per_level: 1d8, damage_type: poison, condition: poisoned}
    examples:
      - name: A hit
        sides:
          us: {Ada: {slots_1: 1, features: [ray_of_sickness]}}
          them: {Ogre: {hp: 99}}
        then: [{act: ray_of_sickness, by: Ada}]
        dice: [10, 1, 2]
        expect: {Ogre.hp: 96, Ogre.poisoned: true}

  shield:
    label: Shield
    like: spell
    description: 5 more Armour Class until the caster's next turn, cast as a blow lands.
    with: {spell_level: 1, takes: reaction}
    changes:
      - in: use_weapon
        self: target
        after: to_hit
        when: hit and not has(self, shielded) and (uses > 0 or at_will or slot_for(self, level) > 0)
        cost: {self.reactions: 1}
        ask: "{total} hits. Cast Shield?"
        wise: natural != 20 and total < self.ac + 5 and self.spending != never and (slot_for(self, level) < 3 or is_bloodied(self))
        steps:
          - call: cast_spell
            with: {caster: self}
            as: cast
          - set: {uses: cast.uses_left}
          - apply: shielded
            to: self
          - set:
              hit: natural == 20 or total >= self.ac
    examples:
      - name: A hit becomes a miss
        sides:
          us: {Ada: {slots_1: 1, features: [shield]}}
          them: {Ogre: {}}
        then: [{run: use_weapon, inputs: {attacker: Ogre, target: Ada}}]
        dice: [14]
        expect: {Ada.hp: 10, Ada.ac: 15}

  shield_of_faith:
    label: Shield of Faith
    like: boon_spell
    description: One friend has 2 more Armour Class.
    with: {spell_level: 1, takes: bonus_action, minutes: 10, boon: warded}
    examples:
      - name: On oneself
        sides:
          us: {Ada: {slots_1: 1, features: [shield_of_faith]}}
          them: {Ogre: {hp: 99}}
        then: [{act: shield_of_faith, by: Ada}]
        expect: {Ada.ac: 12}

  sleep:
    label: Sleep
    like: binding_spell
    description: Foes doze off, and fall asleep if they fail a second save. Damage wakes them.
    with: {spell_level: 1, minutes: 1, condition: entranced, immunity: exhausted, shape: sphere, feet: 5}
    action:
      steps:
        - call: cast_spell
          with: {caster: self}
        - set: {uses: uses_left}
        - call: force_save
          with: {attacker: self, dc: self.spell_dc, magical: true}
        - apply: drowsy
          to: failed
          by: self
          while: concentrating
    examples:
      - name: Two failed saves
        sides:
          us: {Ada: {slots_1: 1, features: [sleep]}}
          them: {Ogre: {hp: 99}}
        then: [{act: sleep, by: Ada}, {next: 3}]
        dice: [9, 9]
        expect: {Ogre.unconscious: true}
      - name: One is not enough
        sides:
          us: {Ada: {slots_1: 1, features: [sleep]}}
          them: {Ogre: {hp: 99}}
        then: [{act: sleep, by: Ada}, {next: 3}]
        dice: [9, 10]
        expect: {Ogre.conditions: []}

  thunderwave:
    label: Thunderwave
    like: damage_spell
    description: A clap of thunder. That it pushes is not played.
    with:
      spell_level: 1
      ability: con
      damage: 2d8
      per_level: 1d8
      damage_type: thunder
      shape: cube
      feet: 15
      fewest: 2
    examples:
      - name: It catches two
        sides:
          us: {Ada: {slots_1: 1, features: [thunderwave]}}
          them: {Orc: {hp: 60, copies: 2}}
        then: [{act: thunderwave, by: Ada}]
        dice: [4, 4, 9, 10]
        expect: {Orc 1.hp: 52, Orc 2.hp: 56}

  # Level 2

  acid_arrow:
    label: Acid Arrow
    like: attack_spell
    description: Acid that goes on burning. A miss still splashes for half.
    with: {spell_level: 2, damage: 4d4, per_level: 1d4, damage_type: acid}
    changes:
      - in: acid_arrow
        at: end
        steps:
          - if: hits > 0
            explain: false
            then:
              - apply: corroding
                to: living([target])
                by: self
                with: {damage: (slot)d4}
            else:
              - call: deal_damage
                with:
                  damage: roll(scaled) // 2
    examples:
      - name: It burns again
        sides:
          us: {Ada: {slots_2: 1, features: [acid_arrow]}}
          them: {Ogre: {hp: 99}}
        then: [{act: acid_arrow, by: Ada}, {next: 3}]
        dice: [10, 1, 2, 3, 4, 2, 2]
        expect: {Ogre.hp: 85}
      - name: A miss
        sides:
          us: {Ada: {slots_2: 1, features: [acid_arrow]}}
          them: {Ogre: {hp: 99}}
        then: [{act: acid_arrow, by: Ada}]
        dice: [9, 1, 2, 3, 4]
        expect: {Ogre.hp: 94}

  hold_person:
    label: Hold Person
    like: binding_spell
    description: A Humanoid is paralyzed until it makes a save.
    with: {spell_level: 2, minutes: 1, condition: paralyzed, lasts: save_ends, immunity: paralyzed, only: humanoid}
    examples:
      - name: It ends with concentration
        sides:
          us: {Ada: {slots_2: 1, features: [hold_person]}}
          them: {Ogre: {hp: 99}}
        then: [{act: hold_person, by: Ada}, {remove: concentrating, from: Ada}, {next: 3}]
        dice: [9]
        expect: {Ogre.paralyzed: false}

  mind_spike:
    label: Mind Spike
    like: damage_spell
    description: A stab at the mind. That it tracks the target is not played.
    with: {spell_level: 2, minutes: 60, ability: wis, damage: 3d8, per_level: 1d8, damage_type: psychic}
    action:
      wise: is_free_to_cast(self, takes, 0 if self.monster else minutes) and is_worth_a_slot(self, level, total_hp(targets))
    examples:
      - name: A failed save
        sides:
          us: {Ada: {slots_2: 1, features: [mind_spike]}}
          them: {Ogre: {hp: 99}}
        then: [{act: mind_spike, by: Ada}]
        dice: [1, 2, 3, 9]
        expect: {Ogre.hp: 93}

  moonbeam:
    label: Moonbeam
    like: lasting_spell
    description: A narrow shaft of light that burns.
    with:
      spell_level: 2
      minutes: 1
      ability: con
      damage: 2d10
      per_level: 1d10
      damage_type: radiant
      shape: sphere
      feet: 5
    examples:
      - name: It burns again
        sides:
          us: {Ada: {slots_2: 1, features: [moonbeam]}}
          them: {Ogre: {hp: 99}}
        then: [{act: moonbeam, by: Ada}, next]
        dice: [5, 5, 9, 1, 2, 9]
        expect: {Ogre.hp: 86}

  scorching_ray:
    label: Scorching Ray
    like: attack_spell
    description: Three rays of fire.
    with: {spell_level: 2, damage: 2d6, damage_type: fire, rays: 3, rays_per_level: 1}
    examples:
      - name: Four rays with a level 3 slot
        sides:
          us: {Ada: {slots_3: 1, features: [scorching_ray]}}
          them: {Ogre: {hp: 99}}
        then: [{act: scorching_ray, by: Ada}]
        dice: [10, 1, 2, 9, 9, 10, 3, 4]
        expect: {Ogre.hp: 89}

  shatter:
    label: Shatter
    like: damage_spell
    description: A burst of noise. That Constructs save badly is not played.
    with:
      spell_level: 2
      ability: con
      damage: 3d8
      per_level: 1d8
      damage_type: thunder
      shape: sphere
      feet: 10
      fewest: 2
    examples:
      - name: It catches two
        sides:
          us: {Ada: {slots_2: 1, features: [shatter]}}
          them: {Orc: {hp: 60, copies: 2}}
        then: [{act: shatter, by: Ada}]
        dice: [1, 2, 3, 9, 10]
        expect: {Orc 1.hp: 54, Orc 2.hp: 57}

  spiritual_weapon:
    label: Spiritual Weapon
    like: attack_spell
    description: A floating weapon, which strikes with each Bonus Action.
    with: {spell_level: 2, takes: bonus_action, minutes: 1, damage: 1d8, per_level: 1d8}
    action:
      when: has(self, wielding) or can_cast(self, level, uses, at_will)
      wise: has(self, wielding) or (is_free_to_cast(self, takes, minutes) and is_worth_a_slot(self, level, total_hp(foes(self)) / 2))
      steps:
        - if: not has(self, wielding)
          explain: false
          then:
            - call: cast_spell
              with: {caster: self}
            - set: {uses: uses_left}
            - apply: wielding
              to: self
              by: self
              while: concentrating
              with:
                damage: scaled + self.spell_bonus
        - call: spell_attacks
          with: {caster: self, name: own_name(), damage: self.wielding.damage, bonus: 0, ranged: false}
    examples:
      - name: The second blow needs no slot
        sides:
          us: {Ada: {spell_bonus: 3, slots_2: 1, features: [spiritual_weapon]}}
          them: {Ogre: {hp: 99}}
        then: [{act: spiritual_weapon, by: Ada}, next, {act: spiritual_weapon, by: Ada}]
        dice: [10, 4, 10, 5]
        expect: {Ogre.hp: 84}

  # Level 3

  fear:
    label: Fear
    like: binding_spell
    description: "Foes in a cone run. Ruling: they are out of sight by the end of each turn, and so may save again."
    with:
      spell_level: 3
      minutes: 1
      condition: fleeing
      lasts: save_ends
      immunity: frightened
      shape: cone
      feet: 30
      fewest: 2
    examples:
      - name: No action is left to fight with
        sides:
          us: {Ada: {slots_3: 1, features: [fear]}}
          them: {Ogre: {hp: 99}}
        then: [{act: fear, by: Ada}]
        dice: [9]
        expect: {Ogre.frightened: true, Ogre.actions: 0}

  fireball:
    label: Fireball
    like: damage_spell
    description: A great burst of fire.
    with: {spell_level: 3, damage: 8d6, per_level: 1d6, damage_type: fire, shape: sphere, feet: 20}
    examples:
      - name: It catches four
        sides:
          us: {Ada: {slots_3: 1, features: [fireball]}}
          them: {Orc: {hp: 60, copies: 5}}
        then: [{act: fireball, by: Ada}]
        dice: [1, 2, 3, 4, 5, 6, 1, 2, 9, 9, 9, 10]
        expect: {Orc 1.hp: 36, Orc 4.hp: 48, Orc 5.hp: 60}

  hypnotic_pattern:
    label: Hypnotic Pattern
    like: binding_spell
    description: Foes in a cube stand and stare until they are hurt. No one shakes them out of it.
    with: {spell_level: 3, minutes: 1, condition: entranced, immunity: charmed, shape: cube, feet: 30, fewest: 2}
    examples:
      - name: Damage frees one
        sides:
          us: {Ada: {slots_3: 1, features: [hypnotic_pattern]}}
          them: {Orc: {hp: 60, copies: 2}}
        then:
          - {act: hypnotic_pattern, by: Ada}
          - {run: deal_damage, inputs: {target: Orc 1, damage: 1, damage_type: fire}}
        dice: [9, 9]
        expect: {Orc 1.incapacitated: false, Orc 2.incapacitated: true}

  lightning_bolt:
    label: Lightning Bolt
    like: damage_spell
    description: A long line of lightning.
    with: {spell_level: 3, damage: 8d6, per_level: 1d6, damage_type: lightning, shape: line, feet: 100}
    examples:
      - name: It catches three
        sides:
          us: {Ada: {slots_3: 1, features: [lightning_bolt]}}
          them: {Orc: {hp: 60, copies: 4}}
        then: [{act: lightning_bolt, by: Ada}]
        dice: [1, 2, 3, 4, 5, 6, 1, 2, 9, 9, 10]
        expect: {Orc 1.hp: 36, Orc 3.hp: 48, Orc 4.hp: 60}

  mass_healing_word:
    label: Mass Healing Word
    like: healing_spell
    description: A little healing for up to six.
    with: {spell_level: 3, takes: bonus_action, healing: 2d4, per_level: 1d4, count: 6}
    examples:
      - name: One roll for all
        sides:
          us: {Ada: {slots_3: 1, features: [mass_healing_word]}, Bo: {hp: 1, max_hp: 40, copies: 2}}
        then: [{act: mass_healing_word, by: Ada}]
        dice: [1, 2]
        expect: {Bo 1.hp: 4, Bo 2.hp: 4}

  spirit_guardians:
    label: Spirit Guardians
    like: lasting_spell
    description: Spirits circle the caster, and harm the foes who come near.
    with:
      spell_level: 3
      minutes: 10
      ability: wis
      damage: 3d8
      per_level: 1d8
      damage_type: radiant
      shape: emanation
      feet: 15
      follows: true
    examples:
      - name: Both are caught again
        sides:
          us: {Ada: {slots_3: 1, features: [spirit_guardians]}}
          them: {Orc: {hp: 60, copies: 2}}
        then: [{act: spirit_guardians, by: Ada}, next]
        dice: [1, 2, 3, 9, 10, 2, 2, 2, 9, 10]
        expect: {Orc 1.hp: 48, Orc 2.hp: 54}

  # Level 4

  blight:
    label: Blight
    like: damage_spell
    description: One foe withers. That Plants cannot save is not played.
    with: {spell_level: 4, ability: con, damage: 8d8, per_level: 1d8, damage_type: necrotic}
    examples:
      - name: A failed save
        sides:
          us: {Ada: {slots_4: 1, features: [blight]}}
          them: {Ogre: {hp: 99}}
        then: [{act: blight, by: Ada}]
        dice: [1, 2, 3, 4, 5, 6, 7, 8, 9]
        expect: {Ogre.hp: 63}

  greater_invisibility:
    label: Greater Invisibility
    like: boon_spell
    description: One friend is invisible, even while fighting.
    with: {spell_level: 4, minutes: 1, boon: invisible}
    examples:
      - name: On oneself
        sides:
          us: {Ada: {slots_4: 1, features: [greater_invisibility]}}
          them: {Ogre: {hp: 99}}
        then: [{act: greater_invisibility, by: Ada}]
        expect: {Ada.invisible: true}

  ice_storm:
    label: Ice Storm
    like: damage_spell
    description: Hail, which both batters and chills.
    with:
      spell_level: 4
      damage: 2d10
      per_level: 1d10
      damage_type: bludgeoning
      extra: [{damage: 4d6, damage_type: cold}]
      shape: sphere
      feet: 20
      fewest: 2
    examples:
      - name: Both types
        sides:
          us: {Ada: {slots_4: 1, features: [ice_storm]}}
          them: {Ogre: {hp: 99}}
        then: [{act: ice_storm, by: Ada}]
        dice: [5, 5, 1, 2, 3, 4, 9]
        expect: {Ogre.hp: 79}

  phantasmal_killer:
    label: Phantasmal Killer
    like: damage_spell
    description: A nightmare that hurts until the target sees through it.
    with: {spell_level: 4, minutes: 1, ability: wis, damage: 4d10, per_level: 1d10, damage_type: psychic}
    changes:
      - in: phantasmal_killer
        at: end
        steps:
          - apply: haunted
            to: living(failed)
            by: self
            while: concentrating
            with:
              damage: scaled
    examples:
      - name: It hurts twice, and is shaken off
        sides:
          us: {Ada: {slots_4: 1, features: [phantasmal_killer]}}
          them: {Ogre: {hp: 99}}
        then: [{act: phantasmal_killer, by: Ada}, {next: 5}]
        dice: [1, 2, 3, 4, 9, 1, 1, 1, 1, 9, 1, 1, 1, 1, 10]
        expect: {Ogre.hp: 85, Ogre.haunted: false}

  vitriolic_sphere:
    label: Vitriolic Sphere
    like: damage_spell
    description: A burst of acid, which burns again those who fail the save.
    with: {spell_level: 4, damage: 10d4, per_level: 2d4, damage_type: acid, shape: sphere, feet: 20}
    changes:
      - in: vitriolic_sphere
        at: end
        steps:
          - apply: corroding
            to: living(failed)
            by: self
            with: {damage: 5d4}
    examples:
      - name: It burns again
        sides:
          us: {Ada: {slots_4: 1, features: [vitriolic_sphere]}}
          them: {Ogre: {hp: 99}}
        then: [{act: vitriolic_sphere, by: Ada}, {next: 3}]
        dice: [2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 9, 1, 1, 1, 1, 1]
        expect: {Ogre.hp: 74}

  wall_of_fire:
    label: Wall of Fire
    like: lasting_spell
    description: "A line of flame that stays. Ruling: a foe who is caught again may save again."
    with: {spell_level: 4, minutes: 1, damage: 5d8, per_level: 1d8, damage_type: fire, shape: line, feet: 60, fewest: 2}
    examples:
      - name: It catches two
        sides:
          us: {Ada: {slots_4: 1, features: [wall_of_fire]}}
          them: {Orc: {hp: 60, copies: 2}}
        then: [{act: wall_of_fire, by: Ada}]
        dice: [1, 2, 3, 4, 5, 9, 10]
        expect: {Orc 1.hp: 45, Orc 2.hp: 53}

  # Level 5

  cone_of_cold:
    label: Cone of Cold
    like: damage_spell
    description: A great fan of frost.
    with: {spell_level: 5, ability: con, damage: 8d8, per_level: 1d8, damage_type: cold, shape: cone, feet: 60}
    examples:
      - name: A save halves it
        sides:
          us: {Ada: {slots_5: 1, features: [cone_of_cold]}}
          them: {Ogre: {hp: 99}}
        then: [{act: cone_of_cold, by: Ada}]
        dice: [1, 2, 3, 4, 5, 6, 7, 8, 10]
        expect: {Ogre.hp: 81}

  flame_strike:
    label: Flame Strike
    like: damage_spell
    description: A pillar of holy fire. A higher slot's dice all count as fire.
    with:
      spell_level: 5
      damage: 5d6
      per_level: 2d6
      damage_type: fire
      extra: [{damage: 5d6, damage_type: radiant}]
      shape: sphere
      feet: 10
    examples:
      - name: Both types
        sides:
          us: {Ada: {slots_5: 1, features: [flame_strike]}}
          them: {Ogre: {hp: 99}}
        then: [{act: flame_strike, by: Ada}]
        dice: [2, 2, 2, 2, 2, 3, 3, 3, 3, 3, 9]
        expect: {Ogre.hp: 74}

  hold_monster:
    label: Hold Monster
    like: binding_spell
    description: Any foe is paralyzed until it makes a save.
    with: {spell_level: 5, minutes: 1, condition: paralyzed, lasts: save_ends, immunity: paralyzed}
    examples:
      - name: A giant
        sides:
          us: {Ada: {slots_5: 1, features: [hold_monster]}}
          them: {Troll: {hp: 99, creature_type: giant}}
        then: [{act: hold_monster, by: Ada}]
        dice: [9]
        expect: {Troll.paralyzed: true}

  insect_plague:
    label: Insect Plague
    like: lasting_spell
    description: A biting swarm that stays.
    with:
      spell_level: 5
      minutes: 10
      ability: con
      damage: 4d10
      per_level: 1d10
      damage_type: piercing
      shape: sphere
      feet: 20
      fewest: 2
    examples:
      - name: It stays
        sides:
          us: {Ada: {slots_5: 1, features: [insect_plague]}}
          them: {Ogre: {hp: 99}}
        then: [{act: insect_plague, by: Ada}]
        dice: [1, 2, 3, 4, 9]
        expect: {Ogre.hp: 89, Ada.keeping_up: true}

  mass_cure_wounds:
    label: Mass Cure Wounds
    like: healing_spell
    description: Much healing for up to six.
    with: {spell_level: 5, healing: 5d8, per_level: 1d8, count: 6}
    examples:
      - name: One roll for all
        sides:
          us: {Ada: {slots_5: 1, features: [mass_cure_wounds]}, Bo: {hp: 1, max_hp: 40, copies: 2}}
        then: [{act: mass_cure_wounds, by: Ada}]
        dice: [1, 2, 3, 4, 5]
        expect: {Bo 1.hp: 16, Bo 2.hp: 16}

  # Higher levels, which only monsters reach

  chain_lightning:
    label: Chain Lightning
    like: damage_spell
    description: Lightning that leaps to four foes.
    with: {spell_level: 6, damage: 10d8, damage_type: lightning, count: 4}
    examples:
      - name: Both are struck
        sides:
          us: {Ada: {features: {chain_lightning: {uses: 1}}}}
          them: {Orc: {hp: 60, copies: 2}}
        then: [{act: chain_lightning, by: Ada}]
        dice: [2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 9, 10]
        expect: {Orc 1.hp: 40, Orc 2.hp: 50}

  harm:
    label: Harm
    like: damage_spell
    description: A plague that also lowers the Hit Point maximum.
    with: {spell_level: 6, ability: con, damage: 14d6, damage_type: necrotic}
    changes:
      - in: harm
        at: end
        steps:
          - for_each: failed
            as: victim
            explain: false
            do:
              - call: drain
                with:
                  target: victim
                  amount: min(dealt, victim.max_hp - 1)
    examples:
      - name: The maximum falls too
        sides:
          us: {Ada: {features: {harm: {uses: 1}}}}
          them: {Ogre: {hp: 99}}
        then: [{act: harm, by: Ada}]
        dice: [2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 9]
        expect: {Ogre.hp: 71, Ogre.max_hp: 71}

  finger_of_death:
    label: Finger of Death
    like: damage_spell
    description: A killing touch from afar. No zombie rises.
    with: {spell_level: 7, ability: con, damage: 7d8+30, damage_type: necrotic}
    examples:
      - name: A failed save
        sides:
          us: {Ada: {features: {finger_of_death: {uses: 1}}}}
          them: {Ogre: {hp: 99}}
        then: [{act: finger_of_death, by: Ada}]
        dice: [2, 2, 2, 2, 2, 2, 2, 9]
        expect: {Ogre.hp: 55}

  power_word_stun:
    label: Power Word Stun
    like: turn_spell
    description: Stuns a foe with up to 150 Hit Points, until it makes a save.
    with: {spell_level: 8}
    action:
      targets: "[foe for foe in in_range(self) if foe.hp <= 150]"
      aim: strongest([foe for foe in targets if can_act(foe)])
      wise: timely(self, takes)
      steps:
        - call: cast_spell
          with: {caster: self}
        - set: {uses: uses_left}
        - call: inflict
          with: {attacker: self, condition: stunned, lasts: save_ends, dc: self.spell_dc, magical: true}
    examples:
      - name: No save at first
        sides:
          us: {Ada: {features: {power_word_stun: {uses: 1}}}}
          them: {Ogre: {hp: 99}}
        then: [{act: power_word_stun, by: Ada}]
        expect: {Ogre.stunned: true}

  power_word_kill:
    label: Power Word Kill
    like: turn_spell
    description: Kills a foe with up to 100 Hit Points, and wounds any other.
    with: {spell_level: 9}
    action:
      targets: in_range(self)
      aim: strongest([foe for foe in targets if foe.hp <= 100] or targets)
      wise: timely(self, takes)
      steps:
        - call: cast_spell
          with: {caster: self}
        - set: {uses: uses_left}
        - if: target.hp <= 100
          then:
            - call: die
          else:
            - call: deal_damage
              with: {damage: 12d12, damage_type: psychic}
    examples:
      - name: No save
        sides:
          us: {Ada: {features: {power_word_kill: {uses: 1}}}}
          them: {Ogre: {hp: 99}}
        then: [{act: power_word_kill, by: Ada}]
        expect: {Ogre.dead: true}
      - name: Too strong to kill
        sides:
          us: {Ada: {features: {power_word_kill: {uses: 1}}}}
          them: {Giant: {hp: 101}}
        then: [{act: power_word_kill, by: Ada}]
        dice: [1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1]
        expect: {Giant.hp: 89}
