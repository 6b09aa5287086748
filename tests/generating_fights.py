"""Seeded random fights that, between them, use the whole language. Unlike `generating`, they ration no dice.

A name is written «so» and a text ‹so›, which lets a test spell them as it likes. A value is made visible by being a
question's default, since a fight's tally counts every answer.
"""

import re

import yaml

import generating
import rulewright
from fighting import every_field, fight_of
from generating import term
from helpers import HEAD

CONDITIONS = ("«bleeding»", "«dazed»", "«marked»", "«hexed»", "«chanting»", "«stone»")
EVENTS = ("turn_start", "turn_end", "round_end", "went_out", "«rested»", "«struck»", "combat_end", "day_start")

# In each form, {kind} stands for another expression. All but `_ROLLS` can be used where no dice may be rolled.
_FORMS = {
    "whole": [
        *("({whole} + {whole})", "({whole} - {whole})", "({whole} % 7 * {whole})", "(-{whole})", "(+{test})"),
        *("({whole} // 3)", "({whole} // -2)", "({whole} % -4)", "({whole} % 3) ** 2", "({test} + {test})"),
        *("floor({number})", "ceil({number})", "round({number})", "floor({whole} / 2)", "ceil({whole} / 3)"),
        *("abs({whole})", "min({whole}, {whole})", "max({whole}, {test}, 1)", "clamp({whole}, -2, 5)"),
        *("sum({list})", "len({list})", "count({list}, {whole})", "max({list} + [0])", "({list} + [4])[-1]"),
        *("({whole} if {test} else {whole})", "({whole} or {whole})", "({who}.«grudge» or 1)", "«half»({whole})"),
        *("stacks({who}, {condition})", "len(foes({who}))", "len(allies({who}))", "base({who}.«guard»)"),
        *("max_roll({who}.«weapon».«damage»)", "max_roll({finite})", "{who}.«armour»[{part}]", "full({who}.«moves»)"),
        *("row(«weapons», {who}.«weapon».key).«pierce»", "«sides_of»({whole} % 3 + 1)", "len([n for n in {list} if n > {whole}])"),
        "(self.«bleeding».«depth» if has(self, «bleeding») else 0)",
        *("«unless_none»(self.«ward», self.«ward».«hp»)", "«unless_none»({who}, {whole})", "sum([n + {whole} for n in {list}])"),
        *("count([n > {whole} for n in {list}], true)", "(self.«hide».«points» if has(self, «hide») else 0)"),
    ],
    "number": [
        *("{whole}", "({whole} / 4)", "({number} + {number})", "({number} - {whole})", "({number} * 1.5)", "(-{number})"),
        *("({whole} / 3 % 2)", "({number} // 0.5)", "abs({number})", "min({number}, {number})", "sum([{number}, 1 / 3])"),
        *("clamp({number}, -0.5, 2.5)", "(2 ** ({whole} % 5 - 2))", "{who}.«pace»", "«rate»"),
        *("«scaled»({whole})", "sum([n / 2 for n in {list}])"),
    ],
    "test": [
        *("({whole} > {whole})", "({number} <= {number})", "({whole} == {test})", "({whole} < {whole} <= {number})"),
        *("({test} and {test})", "({test} or {test})", "(not {list})", "({whole} in {list})", "({list} != {list})"),
        *("({number} == {number})", "({who} == {who})", "({who} not in foes(self))", "({text} in {text})"),
        *("any({list})", "all({list})", "any([n > 2 for n in {list}])", "all([n != {whole} for n in {list}])"),
        *("has({who}, {condition})", "has({who}, «hide»)", "{who}.«dazed»", "({who}.«weapon» == «spear»)"),
        *("({who}.«armour» == self.«armour»)", "({who}.«mood» in [«calm»])", "({who}.«ward» == none)", "«gritty»"),
        *("«is_hale»({who}, {test})", "«is_hale»(self, false)"),
    ],
    "list": [
        *("[{whole}, {whole}]", "({list} + {list})", "range(1, {whole} % 4)", "sorted({list})", "unique({list})"),
        *("highest({list}, 2)", "lowest({list}, {whole} % 3)", "{list}[1:]", "{list}[:{whole}]", "({list} or [7])"),
        *("[n * 2 for n in {list} if n != {whole}]", "[w.«hp» for w in sorted_by(everyone(), «guard»)]", "{who}.«scars»"),
        *("«above»({list}, {whole})", "[n for n in {list} if n > {whole}][:1]", "[n + 1 for n in {list}][:1]"),
    ],
    "text": [
        *("'‹well›'", "label({who}.«mood»)", "label({who})", "label({number})", "plural({whole}, '‹orc›')"),
        *("plural({number}, '‹ox›', '‹oxen›')", "join({list})", "join(sorted([{text}, {text}]), '‹and›')"),
        *("({text} + {text})", "{who}.«weapon».label", "label(side({who}))", "label({who}.«armour»)"),
        *("label({who}.«fury»)", "label([{test}, none])"),
    ],
    "who": [
        *("(lowest_by(foes(self), «hp») or self)", "(highest_by(everyone(), «pace») or self)", "({who}.«ward» or self)"),
        "(allies({who}) + [self])[0]",
    ],
    "dice": ["{term}", "{term} + {whole}", "{who}.«fury» - 1d4", "{who}.«fury»", "{who}.«weapon».«damage» + {term}"],
}  # fmt: skip
_ROLLS = {
    "whole": [
        *("({term})", "({term})", "roll({dice})", "roll(dice_only({dice}))", "(({whole} % 3)d({whole} % 4 + 2))", "(3d6kh({whole} % 3)cs>=({whole}))"),
        *("draw(«small»)", "draw(«small», {whole} % 3 + 1)", "pick({list} + [1])", "sum([n * 1d2 for n in {list}])"),
    ],
    "test": ["({test} and 1d2 == 1)", "(1 < 1d3 < 1d4)"],
    "list": ["faces({term})", "faces({dice})", "shuffled({list})"],
    "who": ["(pick(foes(self)) or self)"],
}  # fmt: skip
_PLAIN = {
    "whole": ["0", "1", "2", "5", "self.«hp»", "self.«guard»", "self.«armour».«head»", "self.«vigour»", "self.«luck»"],
    "number": ["0.5", "self.«pace»"],
    "test": ["true", "false", "(self.«hp» > 5)"],
    "list": ["[1, 2, 2]", "self.«scars»"],
    "text": ["'‹ah›'"],
    "who": ["self"],
    "dice": ["1d4"],
    "part": ["'«head»'", "('«head»' if self.«hp» % 2 else '«body»')"],
    "condition": [*CONDITIONS, "self.«bane»"],
    "finite": ["4d6kh3", "2d6rr6 - 1d4min2", "3dF", "2d8!omax5", "5d6cs>=5df1", "3d6dl1ro1"],
}

_FIXED = """
round: 8 hours
events: {«rested»: {}, «struck»: {fields: {«amount»: integer, «deep»: {type: boolean, default: false}}}}
options: {«gritty»: {type: boolean, default: false}, «rate»: {type: number, default: 1.5}}
functions:
  «half»: {inputs: {«n»: integer}, formula: «n» // 2}
  «sides_of»: {inputs: {«n»: {type: integer, min: 1}}, formula: «n» * 2}
  «unless_none»: {inputs: {«w»: {type: character, optional: true}, «n»: integer}, formula: 0 if «w» == none else «half»(«n»)}
  «above»: {inputs: {«ns»: {type: list, of: integer}, «n»: integer}, formula: "[x for x in «ns» if x > «n»] or «ns»"}
  «scaled»: {inputs: {«n»: integer}, formula: «n» * «rate» + «half»(«n»)}
  «is_hale»: {inputs: {«w»: character, «anyway»: boolean}, formula: «anyway» or («w».«hp» > 5 and true)}
health: {left: self.«hp», full: 12}
sheet:
  «hp»: {type: integer, default: 12}
  «guard»: {type: integer, default: 3, min: 0}
  «luck»: {type: integer, default: 2, refills: «rested»}
  «moves»: {type: integer, default: 2, refills: turn_start}
  «pace»: {type: number, default: 1.25}
  «grudge»: {type: integer, optional: true}
  «armour»: {type: record, fields: {«head»: {type: integer, default: 1}, «body»: {type: integer, default: 2}}, default: {}}
  «scars»: {type: list, of: integer, default: [3, 1]}
  «vigour»: {type: integer, formula: self.«hp» // 2 + self.«guard»}
  «ward»: {type: character, optional: true}
  «weapon»: {row_of: «weapons», default: «club»}
  «fury»: {type: dice, default: 1d6+1}
  «mood»: {one_of: [«calm», «hot_head»], default: «calm»}
  «bane»: {one_of: [«dazed», «marked»], default: «dazed»}
tables:
  «weapons»:
    columns: {«damage»: dice, «pierce»: {type: integer, default: 0}}
    rows: {«club»: {«damage»: 1d4, label: ‹Club›}, «spear»: {«damage»: 2d4+1, «pierce»: 1}}
  «small»:
    roll: 1d4
    columns: {«v»: integer, «said»: {type: text, default: ‹nothing›}}
    rows: {1-2: {«v»: key}, 3: {«v»: 1d6, «said»: "‹three› {key}"}, 4+: {«v»: 5, steps: [{set: {«v»: «v» + 1d2}}]}}
  «chart»:
    across: [«calm», «hot_head»]
    rows: {<=0: [1, 2], 1+: [3, 1d4]}
"""


class _Writer:
    def __init__(self, dice):
        self.dice = dice
        self.made, self.used = 0, set()

    def of(self, kind, rolls=True, depth=2):
        if kind == "term":
            return term(self.dice, endless=self.dice.random() < 0.7)
        forms = _FORMS.get(kind, []) + _ROLLS.get(kind, []) * 2 * rolls if depth and self.dice.random() < 0.85 else []
        form = self.dice.choice([each for each in forms if each not in self.used] or forms or _PLAIN[kind])
        self.used.add(form)
        return re.sub(r"\{(\w+)\}", lambda found: self.of(found[1], rolls, max(0, depth - 1)), form)

    def name(self):
        self.made += 1
        return f"«name{self.made}»"

    def shown(self, expression):
        held = self.name()
        question = {"ask": "‹Well?›", "as": "«seen»", "type": "text", "default": {"text": f"‹is› {{{held}}}"}}
        return [{"set": {held: expression}}, question]

    def steps(self, depth=1, most=2, calm=False):
        """Steps that are `calm` set off no trigger, so that triggers do not go on for ever."""
        kinds = [self.show] * 3 + [self.store] * 3 + [self.question, self.lookup, self.words]
        kinds += [self.nested] * 3 * bool(depth) + [self.apply, self.apply, self.other_effect] * 2 * (not calm)
        return [step for _ in range(self.dice.randint(1, most)) for step in self.dice.choice(kinds)(depth, calm)]

    def show(self, *_):
        return self.shown(self.of(self.dice.choice(["whole", "whole", "number", "test", "list", "text", "who"])))

    def store(self, *_):
        who, of = self.name(), self.of
        change = self.dice.choice(
            [
                *[{f"{who}.«hp»": f"{who}.«hp» + 1 - {of('whole')} % 5"}] * 3,
                {f"{who}.«luck»": f"{of('whole')} % 4", f"{who}.«grudge»": f"none if {of('test')} else 3"},
                {f"{who}.«armour».«body»": "1d4", f"{who}.«pace»": "1d9 / 4"},
                {f"{who}.«scars»": f"([n % 9 for n in {of('list')}] + [1])[:3]", f"{who}.«scars»[-1]": "1d6"},
                {f"{who}.«weapon»": f"'«spear»' if {of('test')} else '«club»'", f"{who}.«weapon».«pierce»": "1d3"},
                {f"{who}.«ward»": of("who"), f"{who}.«mood»": "«hot_head»", f"{who}.«bane»": "«marked»"},
                {f"{who}.«fury»": f"{term(self.dice, endless=False)} + 1d4 - 1"},
            ]
        )
        deeper = {"if": "has(self, «bleeding»)", "then": [{"set": {"self.«bleeding».«depth»": "1d3"}}]}
        thicker = {"if": "has(self, «hide»)", "then": [{"set": {"self.«hide».«points»": "1d3"}}]}
        return [
            {"set": {who: of("who")}},
            self.dice.choice([{"set": change, "explain": "‹Why›"}] + [{"set": change}] * 5 + [deeper, thicker]),
        ]

    def question(self, *_):
        who = self.name()
        whose = self.dice.choice([{}, {"who": who}, {"who": "‹the GM›"}])
        asked = {"ask": f"‹Sure?› {{{who}}}", "as": "«sure»", "default": self.of("test", False), **whose}
        typed = self.dice.choice(
            [
                {"as": "«count»", "type": "integer", "min": 0, "max": 6, "default": f"{self.of('whole', False)} % 7"},
                {"as": "«temper»", "one_of": ["«calm»", "«hot_head»"], "default": "self.«mood»"},
                {"as": "«tool»", "row_of": "«weapons»", "default": "self.«weapon»"},
                {"as": "«friend»", "type": "character", "optional": True, "default": "self.«ward»"},
                {"as": "«marks»", "type": "list", "of": "integer", "default": self.of("list", False)},
                {
                    "as": "«cover»",
                    "type": "record",
                    "fields": {"«head»": "integer", "«body»": "integer"},
                    "default": "self.«armour»",
                },
                {"as": "«blow»", "type": "dice", "simple": True, "default": "self.«weapon».«damage»"},
                {"as": "«choice»", "choices": ["«hot_head»", "«calm»"], "default": "self.«mood»"},
            ]
        )
        return [{"set": {who: self.of("who")}}, asked, {"ask": "‹Which?›", **typed}, {"call": "«shrug»"}]

    def lookup(self, *_):
        held = self.name()
        return self.dice.choice(
            [
                [{"lookup": "«small»", "as": held}],
                [{"lookup": "«small»", "times": 2, "as": held, "unique": self.dice.random() < 0.5}],
                [{"lookup": "«chart»", "key": self.of("whole"), "column": "self.«mood»", "as": held}],
                [{"call": "«size_up»", "using": "self", "with": {"«n»": self.of("number")}, "as": held}],
                [{"call": "«halves»", "with": {"«n»": self.of("whole") + " % 9"}, "as": held}],
                [{"call": "«several»", "as": held}],
            ]
        ) + self.shown(held)

    def words(self, *_):
        return [{"say": f"‹It is› {{{self.of('whole')}}}"}, {"require": "self.«hp» < 1000", "message": "‹No›"}]

    def nested(self, depth, calm):
        of, held = self.of, self.name()

        def inner():
            return self.steps(depth - 1, 2, calm)

        return self.dice.choice(
            [
                lambda: [{"if": of("test"), "then": inner(), "else": inner()}],
                lambda: [{"if": of("list"), "then": [*inner(), {"stop": of("test")}]}],
                lambda: [{"match": of("number"), "cases": {"<=1": inner(), "2-3": inner()}, "else": inner()}],
                lambda: [{"match": "self.«mood»", "cases": {"«calm»": inner(), "«hot_head»": inner()}}],
                lambda: [{"repeat": f"{of('whole')} % 3", "do": inner()}],
                lambda: [{"for_each": f"{of('list')}[:2]", "as": held, "do": self.shown(held) + inner()}],
                lambda: [
                    {"set": {held: 3}},
                    {"while": f"{held} > 0", "do": [{"set": {held: f"{held} - 1d4 / 2"}}, *inner()]},
                    *self.shown(held),
                ],
            ]
        )()

    def apply(self, *_):
        dice = self.dice
        name = dice.choice([*CONDITIONS[:5], *CONDITIONS, "self.«bane»"])
        step = {"apply": name, "to": dice.choice([self.of("who"), self.of("who"), "foes(self)"])}
        step |= dice.choice([{}, {"for": "1d3"}, {"for": 1}, {"for": "1d3 - 1"}, {"for": "12 hours"}])
        step |= {"with": {"«depth»": "1d3"}} if name == "«bleeding»" and dice.random() < 0.7 else {}
        if name == "«hexed»" or (name != "«chanting»" and dice.random() < 0.4):
            step |= {"by": "self"} | dice.choice([{}, {"while": "«chanting»"}])
        return [{"apply": "«chanting»", "to": "self", "for": 2}] * ("while" in step) + [step]

    def other_effect(self, *_):
        return [
            self.dice.choice(
                [
                    {"remove": self.of("condition"), "from": self.of("who")},
                    {"remove": "«hexed»", "from": "everyone()", "by": "self"},
                    {"emit": "«struck»", "to": self.of("who"), "with": {"«amount»": self.of("whole")}},
                    {"emit": self.dice.choice(["«rested»", "day_start"])},
                ]
            )
        ]

    def triggers(self, events=EVENTS, most=2):
        chosen = self.dice.sample(events, self.dice.randint(0, most))
        return {
            each: self.steps(0, 2, calm=True) + self.shown("«amount» + «deep»") * (each == "«struck»")
            for each in chosen
        }

    def conditions(self):
        dice, found = self.dice, {}
        for name in CONDITIONS:
            found[name] = {
                "label": "‹Label›",
                "stacking": dice.choice(["longest", "extend", "stack"]),
                "expires": dice.choice(["turn_start", "turn_end"]),
                "ends_on": dice.sample(EVENTS, dice.randint(0, 1)),
                "triggers": self.triggers((*EVENTS, "applied", "ended", "ended")),
            }
        deeper = [{"set": {"«depth»": "«depth» + 1", "self.«hp»": "self.«hp» - «depth» % 3"}}]
        found["«bleeding»"] |= {
            "fields": {"«depth»": {"type": "integer", "default": 1}},
            "modifiers": {"«guard»": "-«depth»"},
        }
        found["«bleeding»"]["triggers"][dice.choice(EVENTS[:3])] = deeper
        found["«dazed»"] |= {"modifiers": {"«guard»": -2, "«moves»": -1, "«fury»": "1d4"}, "includes": ["«marked»"]}
        found["«marked»"] |= {"description": "‹About›", "advanced": True}
        found["«hexed»"] |= {
            "counted_on": dice.choice(["source", "source", "bearer"]),
            "modifiers": {"«armour».«head»": "source.«luck» if source != none else -1"},
        }
        found["«hexed»"]["triggers"]["ended"] = self.shown("[source, expired]")
        found["«stone»"] |= {"puts_out": True, "includes": ["«dazed»"]}
        return found

    def features(self):
        dice, of = self.dice, self.of
        blow = {"call": "«hurt»", "with": {"«victim»": "target", "«harm»": "roll(«damage»)"}}
        strike = {"cost": {"self.«moves»": 1}, "targets": "foes(self)", "steps": [blow, *self.shown("own_name()")]}
        keen = {"if": "«keen»", "then": [dice.choice([{"set": {"«notches»": "«notches» + 1"}}, blow])]}
        # A question would keep the features that are like it from sharing its translation.
        strike["steps"] = [
            *strike["steps"][: dice.choice([1, 3])],
            keen,
            {"set": {"self.«grudge»": "«notches» + «keen»"}},
        ]
        counts = {"«keen»": {"type": "boolean", "default": False}, "«notches»": {"type": "integer", "default": 0}}
        dulled = dice.choice([{}, {}, {"turn_end": [{"set": {"«keen»": "not «keen»"}}]}])
        own_change = {"in": "«strike»", "at": "end", "steps": [{"set": {"self.«luck»": "1d3"}}]}
        strike |= dice.choice([{}, {"aim": "shuffled(targets)"}, {"when": of("test", False), "message": "‹No›"}])
        blast = {"cost": {"self.«moves»": 1, "«charges»": 1}, "targets": "foes(self)", "up_to": 2, "wise": of("test")}
        blast["steps"] = [{"for_each": "targets", "as": "target", "do": [blow]}, *self.steps()]
        recharge = {"if": "«charges» < full(«charges») and 1d2 == 1", "then": [{"set": {"«charges»": "«charges» + 1"}}]}
        again = dice.choice(
            [{"only": "«strike»", "free": True}, {"spending": "«moves»", "times": 1, "against": "foes(self)[:1]"}]
        )
        at_the_wound = {"in": "«hurt»", "self": "«victim»", dice.choice(["before", "after", "replace"]): "«wound»"}
        halved = {
            "when": "«harm» > 1",
            "cost": {"self.«luck»": 1},
            "ask": "‹Roll?›",
            "as": "«rolls»",
            "wise": "«harm» > 2",
        }
        thorns = {"set": {"«foe»": "(foes(self) + [self])[0]", "«foe».«hp»": "«foe».«hp» - 1"}}
        return {
            "«strike»": {"label": "‹Strike›", "fields": {"«damage»": "dice", **counts}, "action": strike},
            "«fist»": {"like": "«strike»", "with": {"«damage»": "1d3"}, "description": "‹About›"},
            "«claw»": {"like": "«strike»", "with": {"«damage»": "1d2", "«keen»": True}, "triggers": dulled},
            "«kick»": {"like": "«fist»", "changes": [own_change | {"in": dice.choice(["«strike»", "«kick»"])}]},
            "«blast»": {
                "fields": {"«damage»": "dice", "«charges»": {"type": "integer", "default": 2, "refills": "«rested»"}},
                "triggers": {"turn_start": [recharge]},
                "action": blast,
            },
            "«flurry»": {"action": {"cost": {"self.«luck»": 1}, "steps": [{"act": "self", **again}]}},
            "«dodge»": {"changes": [at_the_wound | halved | {"steps": [{"set": {"«harm»": "«harm» // 2"}}, thorns]}]},
            "«shield»": {
                "changes": [
                    {"in": "«hurt»", "self": "allies(«victim»)", "at": "start", "wise": "1d2 == 1", "steps": [{"set": {"«victim»": "self"}}]}
                ]
            },
            "«hide»": {
                "fields": {"«points»": {"type": "integer", "default": 1}},
                "modifiers": {"«guard»": "«points»"},
                "triggers": self.triggers(),
                "advanced": True,
            },
        }  # fmt: skip

    def procedures(self):
        halving = {
            "if": "«n» > 1",
            "then": [{"call": "«halves»", "with": {"«n»": "«n» // 2"}}, {"set": {"«m»": "«m» + 1"}}],
        }
        wound = {"id": "«wound»", "set": {"«victim».«hp»": "«victim».«hp» - max(0, «harm» - «victim».«guard» // 3)"}}
        turn = self.steps(2, 6)
        acting = [{"act": "self", "as": "«acts»"}, *self.shown("«acts»")]
        turn = self.dice.choice([acting + turn, turn + acting])
        return {
            "«shrug»": {"steps": [{"ask": "‹Shrug?›", "as": "«shrugs»", "default": True}]},
            "«size_up»": {
                "inputs": {"«hp»": "integer", "«guard»": "integer", "«n»": "number"},
                "outputs": {"«margin»": "number"},
                "steps": [{"set": {"«margin»": "«hp» - «guard» + «n»"}}],
            },
            "«halves»": {"inputs": {"«n»": "integer"}, "outputs": {"«m»": {"type": "integer", "default": 0}}, "steps": [halving]},
            "«several»": {"outputs": {"«v»": "list"}, "steps": [{"lookup": "«small»", "times": 2}]},
            "«hurt»": {"inputs": {"«victim»": "character", "«harm»": "integer"}, "steps": [wound]},
            "«turn»": {"inputs": {"self": "character"}, "steps": turn},
            "«tend»": {"inputs": {"self": "character"}, "steps": [{"set": {"self.«hp»": "self.«hp» + 1d4 - 2"}}]},
        }  # fmt: skip

    def ruleset(self):
        dice = self.dice
        tree = yaml.safe_load(_FIXED) | {"conditions": self.conditions(), "features": self.features()}
        tree |= {"procedures": self.procedures(), "triggers": self.triggers(most=1), "out_when": "self.«hp» <= 0"}
        leaning = [
            "self.«vigour» <= 2",
            "self.«armour».«head» + self.«hp» <= 3",
            "self.«ward» != none and self.«ward».«hp» < 6",
        ]
        tree |= dice.choice([{}, {}, *({"defeated_when": each} for each in leaning)])
        order = dice.choice([{}, {"reorder": "each_round"}]) | dice.choice([{}, {"order_for": "side"}])
        order |= {"order": "1d4 + self.«pace»"}
        tree["fight"] = {"turn": "«turn»"} | dice.choice([{}, order, order]) | dice.choice([{}, {"after": "«tend»"}])
        return tree

    def character(self):
        dice = self.dice
        features = {"‹Big blow›": {"is": "«strike»", "«damage»": "1d6"}, "«blast»": {"«damage»": "1d4"}}
        features |= {name: {} for name in ("«flurry»", "«dodge»", "«shield»", "«hide»", "«fist»", "«claw»", "«kick»")}
        sheet = {"features": dict(dice.sample(list(features.items()), dice.randint(1, 5)))}
        sheet |= dice.choice([{}, {"«weapon»": {"key": "«spear»", "«pierce»": 3}}, {"«ward»": "‹Ada›"}])
        held = {"name": dice.choice(CONDITIONS[:4]), "for": 3, "by": dice.choice(["‹Ada›", "‹Bob›"])}
        return sheet | dice.choice([{}, {"conditions": [held]}])

    def sides(self):
        late = self.dice.choice([{}, {}, {"arrives": 2}])
        sides = {"‹us›": {"‹Ada›": self.character(), "‹Cy›": self.character()}}
        return sides | {"‹them›": {"‹Bob›": self.character(), "‹Di›": self.character() | late}}


def _spelt(value, name, text):
    if isinstance(value, dict):
        return {_spelt(key, name, text): _spelt(each, name, text) for key, each in value.items()}
    if isinstance(value, list):
        return [_spelt(each, name, text) for each in value]
    if isinstance(value, str):
        return re.sub("«(.*?)»|‹(.*?)›", lambda found: name(found[1]) if found[1] else text(found[2]), value)
    return value


def _loaded(tree):
    return rulewright.loads(HEAD + yaml.safe_dump(tree, sort_keys=False, width=10_000, allow_unicode=True))


def fight(dice, name=str, text=str):
    """A ruleset's tree, an encounter under it, and answers. `name` and `text` spell the names and the texts."""
    writer = _Writer(dice)
    answers = dice.choice([{}, {"«shrugs»": False}, {"‹Ada›.«shrugs»": False, "‹them›.«rolls»": True}])
    options = {"«gritty»": dice.random() < 0.5}
    tree, sides, answers, options = _spelt([writer.ruleset(), writer.sides(), answers, options], name, text)
    encounter = rulewright.Encounter(_loaded(tree), options)
    encounter.add_party({"sides": sides})
    return tree, encounter, answers


def day(dice):
    """What a file would hold: two fights, the first of them easy, and whatever can stand between."""
    writer = _Writer(dice)
    between = [{"event": "«rested»"}, {"wait": 2}, {"wait": "3 days"}, {"run": "«tend»", "inputs": {"self": "Ada"}}]
    between += [{"apply": "«hexed»", "to": "Cy", "by": "Ada", "for": 5}, {"remove": "«dazed»", "from": "Ada"}]
    tree, sides = _spelt([writer.ruleset(), writer.sides()], str, str)
    for each in (*sides["us"].values(), *sides["them"].values()):
        each.pop("conditions", None)
    ours = {name: each | {"hp": 40} for name, each in sides["us"].items()}
    first = {name: each | {"hp": 1} for name, each in sides["them"].items()}
    lines = [{"sides": {"them": first}}, *_spelt(dice.sample(between, 3), str, str), {"sides": {"them": sides["them"]}}]
    return {"ruleset": _loaded(tree), "sides": {"us": ours}, "day": lines}


def of_a_game(dice, rounds):
    """Each turn runs the procedure of one of `generating`'s games on a foe. It refuses nothing, since a fight cannot."""
    game = generating.game(dice)
    tree = yaml.safe_load(game.text.replace("require:", "stop:").replace("b != 4", "false"))
    target = dice.choice(["pick(foes(who))", "foes(who)[-1]", "highest_by(foes(who), hp)"])
    steps = [{"set": {"foe": target, "foe.hp": "foe.hp - 1d2 + 1"}}, {"call": "p", "with": {"a": "who", "b": "foe"}}]
    tree["procedures"]["turn"] = {"inputs": {"who": "character"}, "steps": steps}
    tree |= {"fight": {"order": "1d2", "turn": "turn"}, "out_when": "self.hp <= 0"}
    found = game.encounter(rulewright.loads(yaml.safe_dump(tree, sort_keys=False)))
    return fight_of(found, rounds, of=every_field(found))
