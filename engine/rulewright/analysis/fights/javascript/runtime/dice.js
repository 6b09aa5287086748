// Dice as values, and the rolling of them: the counterpart of language/dice/.

// Python's `random.Random`, the Mersenne Twister. Seeds are a promise to users, so this can never change.
const WORDS = 624;
const twister = new Int32Array(WORDS);
const UNSEEDED = new Int32Array(WORDS).fill(19650218);
for (let at = 1; at < WORDS; at++) UNSEEDED[at] = Math.imul(1812433253, UNSEEDED[at - 1] ^ (UNSEEDED[at - 1] >>> 30)) + at;
let nextWord = 0;
let diceRolled = 0;
/** The faces that a paused run had been given, the first last. @type {number[]} */
let entered = [];

/** The low 32 bits of a product. V8 is slow at `Math.imul` until it has run for long. @param {number} word */
const timesLarge = (word) => (((word * 0x5d58) << 16) + word * 0x8b65) | 0;

/** @param {Int32Array} key */
function seed(key) {
  let last = UNSEEDED[0];
  let part = 0;
  for (let at = 1; at < WORDS; at++) {
    twister[at] = last = ((UNSEEDED[at] ^ ((last ^ (last >>> 30)) * 1664525)) + key[part] + part) | 0;
    if (++part === key.length) part = 0;
  }
  twister[1] = last = ((twister[1] ^ ((last ^ (last >>> 30)) * 1664525)) + key[part] + part) | 0;
  for (let at = 2; at < WORDS; at++) twister[at] = last = ((twister[at] ^ timesLarge(last ^ (last >>> 30))) - at) | 0;
  twister[1] = (twister[1] ^ timesLarge(last ^ (last >>> 30))) - 1;
  twister[0] = -0x80000000;
  nextWord = 0;
}

/** A fight uses few words, so each is twisted only when it is needed. */
function randomWord() {
  const at = nextWord;
  nextWord = at === WORDS - 1 ? 0 : at + 1;
  let word = (twister[at] & -0x80000000) | (twister[nextWord] & 0x7fffffff);
  twister[at] = word = twister[at < 227 ? at + 397 : at - 227] ^ (word >>> 1) ^ (-(word & 1) & -0x66f74f21);
  word ^= word >>> 11;
  word ^= (word << 7) & -0x62d3a980;
  word ^= (word << 15) & -0x103a0000;
  return word ^ (word >>> 18);
}

/** @param {number} sides @param {number} lowest */
function die(sides, lowest) {
  diceRolled++;
  if ((work -= LIMITS.die) < 0) overLimit();
  if (entered.length) return entered.pop() ?? 0;
  return lowest + ((((randomWord() >>> 5) * 67108864 + (randomWord() >>> 6)) * 2 ** -53 * sides) | 0);
}

/** @param {number} some @param {number} sides */
function plainDice(some, sides) {
  if (some < 0 || (some && sides < 1)) fault();
  if (sides > LIMITS.sides) overLimit();
  let total = 0;
  for (; some > 0; some--) total += die(sides, 1);
  return exact(total);
}

/** From the lowest. @param {number} some @param {number} sides */
function plainFaces(some, sides) {
  if (some < 0 || (some && sides < 1)) fault();
  if (sides > LIMITS.sides || some > LIMITS.items) overLimit();
  if (some === 1) return [die(sides, 1)];
  const pool = [];
  for (; some > 0; some--) pool.push(die(sides, 1));
  return sortedWhole(pool);
}

class Dice {
  /** @param {Term[]} terms @param {Rational} bonus */
  constructor(terms, bonus) {
    this.terms = terms;
    this.bonus = bonus;
    /** These two mean something only if they are simple. */
    this.count = terms.length ? terms[0].count : 0;
    this.sides = terms.length ? terms[0].sides : 0;
  }
}

/** @param {Term} term */
const lowestFace = (term) => (term.fudge ? -1 : 1);
/** @param {Term} term */
const highestFace = (term) => (term.fudge ? 1 : term.sides);
/** @param {Modifier} modifier */
const rerolls = ({ name }) => name === "ro" || name === "rr";
/** @param {Modifier} modifier */
const keeps = ({ name }) => name === "kh" || name === "kl" || name === "dh" || name === "dl";
/** @param {Modifier} modifier */
const counts = ({ name }) => name === "cs" || name === "df";
/** @param {Modifier} modifier */
const explodes = ({ name }) => name === "!" || name === "!!" || name === "!o";

/** @param {Modifier} modifier @param {number} face @param {Term} term */
function hits(modifier, face, term) {
  const target = modifier.number ?? (rerolls(modifier) ? lowestFace(term) : highestFace(term));
  const sign = modifier.comparison;
  return face === target ? sign !== "<" && sign !== ">" : face < target ? sign === "<" || sign === "<=" : sign === ">" || sign === ">=";
}

/** @param {Modifier} modifier @param {number} size */
function howManyKept({ name, number }, size) {
  const some = Math.min(size, number ?? 1);
  return name === "kh" || name === "kl" ? some : size - some;
}

/** The faces that stay keep their order. Of equal ones, the earlier ranks lower.
 * @param {number[]} pool @param {Modifier} modifier */
function keptOf(pool, modifier) {
  const fromBelow = modifier.name === "kh" || modifier.name === "dl";
  for (let left = pool.length - howManyKept(modifier, pool.length); left > 0; left--) {
    let drop = 0;
    for (let at = 1; at < pool.length; at++) if (fromBelow ? pool[at] < pool[drop] : pool[at] >= pool[drop]) drop = at;
    for (; drop + 1 < pool.length; drop++) pool[drop] = pool[drop + 1];
    pool.pop();
    if ((work -= pool.length >> 3) < 0) overLimit();
  }
  return pool;
}

/** @param {number[]} pool @param {Modifier} modifier @param {Term} term */
function rolledAgain(pool, modifier, term) {
  const faces = [];
  for (let face of pool) {
    let earlier = 0;
    while (hits(modifier, face, term)) {
      if (modifier.name === "!!") earlier += face;
      else if (!rerolls(modifier)) faces.push(face);
      face = die(term.sides, lowestFace(term));
      if (modifier.name === "ro" || modifier.name === "!o") break;
    }
    faces.push(earlier + face);
  }
  return faces;
}

/** @param {Term} term */
function rollTerm(term) {
  if (term.sides > LIMITS.sides) overLimit();
  let pool = [];
  for (let left = term.count; left > 0; left--) pool.push(die(term.sides, lowestFace(term)));
  for (const modifier of term.modifiers) {
    work -= 2 * pool.length;
    if (keeps(modifier)) pool = keptOf(pool, modifier);
    else if (rerolls(modifier) || explodes(modifier)) pool = rolledAgain(pool, modifier, term);
    else if (!counts(modifier)) pool = pool.map((face) => bounded(face, modifier));
  }
  return pool;
}

/** @param {number} face @param {Modifier} modifier */
const bounded = (face, { name, number }) => (name === "min" ? Math.max : Math.min)(face, number ?? 0);

/** @param {Term} term */
function totalOf(term) {
  const modifiers = term.modifiers;
  if (!modifiers.length && !term.fudge) return plainDice(term.count, term.sides);
  const pool = rollTerm(term);
  let total = 0;
  if (!modifiers.some(counts)) for (const face of pool) total += face;
  for (const modifier of modifiers) {
    if (counts(modifier)) for (const face of pool) if (hits(modifier, face, term)) total += modifier.name === "cs" ? 1 : -1;
  }
  return exact(total);
}

/** @param {Dice} dice @returns {Rational} */
function roll(dice) {
  let total = 0;
  for (let at = 0; at < dice.terms.length; at++) total = exact(total + dice.terms[at].sign * totalOf(dice.terms[at]));
  return add(total, dice.bonus);
}

/** The total of dice that the translator took to be whole. @param {Rational} total */
const wholeTotal = (total) => (typeof total === "number" ? total : giveUp("fractional dice"));

/** @param {Dice} dice */
function faces({ terms: [term] }) {
  if (!term) return [];
  const counting = term.modifiers.find(counts);
  const pool = counting ? rollTerm(term).filter((face) => hits(counting, face, term)) : rollTerm(term);
  return sized(sortedWhole(pool));
}

/** @param {[boolean, [string, string, boolean][]]} shape @param {Value} some @param {Value} sides @param {Value[]} targets */
function buildDice([fudge, written], some, sides, ...targets) {
  const modifiers = written.map(([name, comparison, given]) => ({ name, comparison, number: given ? whole(targets.shift()) : null }));
  const term = { count: howMany(some), sides: whole(sides), fudge, modifiers, sign: 1 };
  if (term.count && term.sides < 1) fault();
  for (const each of modifiers) {
    if (keeps(each)) howMany(each.number ?? 0);
    const endless = term.count && (each.name === "rr" || each.name === "!" || each.name === "!!");
    if (endless && hits(each, lowestFace(term), term) && hits(each, highestFace(term), term)) fault();
  }
  return new Dice([term], 0);
}

/** @type {(count: number, sides: number) => Dice} */
const someDice = (count, sides) => buildDice([false, []], count, sides);
/** @param {Value} value */
const asDice = (value) => (value instanceof Dice ? value : new Dice([], number(value)));
/** @param {Value} dice */
const diceOnly = (dice) => new Dice(asDice(dice).terms, 0);
/** @param {Dice} dice */
const firstTerm = (dice) => new Dice(dice.terms.slice(0, 1).map((term) => ({ ...term, sign: 1 })), 0);
/** @param {Dice} dice */
const laterTerms = (dice) => dice.terms.slice(1).map((term) => firstTerm(new Dice([term], 0)));
/** @param {Value} choices */
const dieFor = (choices) => (ONE_OF[sequence(choices).length] ??= choices.length > 1 ? someDice(1, choices.length) : asDice(choices.length));
/** @type {Dice[]} */
const ONE_OF = [];

/** @param {Value} left @param {Value} right @param {number} sign */
function addDice(left, right, sign) {
  const one = asDice(left);
  if (typeof right === "number") return right ? new Dice(one.terms, add(one.bonus, sign * right)) : one;
  const other = asDice(right);
  const terms = joinedLists(one.terms, sign > 0 ? other.terms : other.terms.map((term) => ({ ...term, sign: -term.sign })));
  if ((work -= 10 * terms.length) < 0) overLimit();
  return new Dice(terms, (sign > 0 ? add : subtract)(one.bonus, other.bonus));
}

/** @param {Dice} dice */
const isSimple = ({ terms }) => !terms.length || (terms.length < 2 && !terms[0].modifiers.length && !terms[0].fudge && terms[0].sign > 0);

/** @param {Dice} dice */
const simple = (dice) => (isSimple(dice) ? dice : fault());
/** @type {(dice: Dice, name: "bonus" | "count" | "sides") => Rational} */
const dicePart = (dice, name) => (name === "bonus" || name === "count" || name === "sides" ? simple(dice)[name] : fault());

/** The lowest and the highest total, as language/reach.py gives them. @param {Term} term */
function spanOf(term) {
  if (!term.count) return [0, 0];
  if (!term.modifiers.length && !term.fudge) return [term.count, term.count * term.sides];
  const [bottom, top] = [lowestFace(term), highestFace(term)];
  let [fewest, most, low, high] = [term.count, term.count, bottom, top];
  for (const each of term.modifiers) {
    if (keeps(each)) {
      fewest = howManyKept(each, Math.min(fewest, 1e4));
      most = most > 1e4 && each.name[0] === "d" ? Infinity : howManyKept(each, Math.min(most, 1e15));
    } else if (each.name === "rr" && low === bottom && high === top && term.sides <= 1e4) {
      while (hits(each, low, term)) low++;
      while (hits(each, high, term)) high--;
    } else if (rerolls(each) || explodes(each)) {
      [low, high] = [Math.min(low, bottom), Math.max(high, top)];
      if (each.name === "!!") [low, high] = [term.fudge ? -Infinity : low, Infinity];
      else if (explodes(each)) most *= each.name === "!o" ? 2 : Infinity;
    } else if (each.name === "cs") return [term.modifiers.filter(counts).length > 1 ? -most : 0, most];
    else [low, high] = [bounded(low, each), bounded(high, each)];
  }
  const totals = [fewest * low, fewest * high, most * low, most * high].map((total) => total || 0);
  return [Math.min(...totals), Math.max(...totals)];
}

/** @param {Value} dice */
function maxRoll(dice) {
  const { terms, bonus } = asDice(dice);
  let total = 0;
  for (let at = 0; at < terms.length; at++) total = exact(total + terms[at].sign * spanOf(terms[at])[+(terms[at].sign > 0)]);
  return add(total, bonus);
}

/** @param {Dice} dice */
function diceText({ terms, bonus }) {
  /** @param {Modifier} modifier */
  const written = ({ name, comparison, number }) =>
    name + (comparison === "=" ? "" : comparison) + (number === null ? "" : number < 0 ? `(${number})` : number);
  const parts = terms.map(
    (term) => `${term.sign < 0 ? "-" : "+"}${term.count}d${term.fudge ? "F" : term.sides}${term.modifiers.map(written).join("")}`,
  );
  if (bonus || !terms.length) parts.push(`${over(bonus) < 0 ? "-" : "+"}${Math.abs(over(bonus))}${under(bonus) > 1 ? `/${under(bonus)}` : ""}`);
  return parts.join("").replace(/^\+/, "");
}
