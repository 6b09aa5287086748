// What the translator puts in one scope with the runtime's files.

/** A value of the rules. A list is an array, and a record is a plain object whose keys are numbered slots. */
type Value = any;
type Fields = Record<string, Value>;
type Rational = number | Fraction;

interface Field {
  slot: string;
  type: Type;
  default?: Value;
}

interface Type {
  kind: string;
  optional?: boolean;
  low?: Rational;
  high?: Rational;
  choices?: Value[];
  of?: Type;
  fields?: Field[];
  table?: number;
  simple?: boolean;
}

interface Catalogue {
  /** By key: a label, and the cells as they were sent. */
  rows: Map<string, [string, unknown]>;
  spellings: Map<string, string>;
  columns: { slot: string }[];
  /** Its columns, once they have been needed. */
  fields?: Field[];
  made: Map<string, Row>;
}

interface Keys {
  /** The lowest number, the highest, and the arm. */
  spans: [Rational | null, Rational | null, number][];
  words: Map<Value, number>;
  /** The arms that have been found for small numbers. */
  small?: number[];
}

interface Modifier {
  name: string;
  comparison: string;
  number: number | null;
}

interface Term {
  count: number;
  sides: number;
  fudge: boolean;
  modifiers: Modifier[];
  sign: number;
}

/** A condition or a feature, as the ruleset describes it. */
interface Kind {
  number: number;
  name: string;
  stacking: string;
  expiresAtStart: boolean;
  onSource: boolean;
  offersSource: boolean;
  isFeature: boolean;
  /** Someone's health, or being out, can depend on it. */
  isWatched: boolean;
  /** One of its fields can hold a character. */
  mayName: boolean;
  includes: number[];
  endsOn: number[];
  /** A bit for each event that it may listen for. */
  hears: number;
  /** Likewise, for each that it may end on. */
  endsAt: number;
  fields: Field[];
  refills: string[];
  /** For a feature with an action, its name as typed names are matched. */
  action: string | null;
}

type Trigger = (self: Character, source: Character | null, fields: Fields, given: Fields) => Fields;

/** Everything that a ruleset spells. None of it is in the code. */
declare const DATA: {
  names: string[];
  catalogues: { rows: [string, string, unknown][]; spellings: [string, string][]; columns: { slot: string }[] }[];
  kinds: unknown[];
  constants: unknown[];
};

declare const LIMITS: {
  work: number;
  depth: number;
  items: number;
  nesting: number;
  text: number;
  sides: number;
  /** The work that a die counts for. */
  die: number;
};

declare const RULES: {
  watchesOut: boolean;
  raisesWentOut: boolean;
  sustains: boolean;
  countsOnSources: boolean;
  /** Whether one character's being out, or health, can depend on another. */
  entangled: boolean;
  sheetsMayName: boolean;
  day: number | null;
  reorders: boolean;
  bySide: boolean;
  hasAfter: boolean;
};

/** By event, for every character; and by kind and then event. */
declare const TRIGGERS: (Trigger | undefined)[];
declare const OWN_TRIGGERS: (Trigger | undefined)[][];
/** Routines that a request names by number: an opening, what happens between fights, and what `of` asks. */
declare const SCENES: (() => Fields)[];

declare function setSheet(who: Character, values: Value[]): void;
declare function sheetOf(who: Character): Value[];
declare function newCharacter(name: string): Character;
declare function outWhen(who: Character): boolean;
declare function defeatedWhen(who: Character): boolean;
declare function healthLeft(who: Character): Value;
declare function healthFull(who: Character): Value;
declare function initiative(who: Character): Rational;
declare function tactics(who: Character): void;
declare function afterwards(who: Character): void;
