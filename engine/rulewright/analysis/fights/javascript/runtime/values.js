// Values, their operators and their types: the counterpart of language/values.py, operators.py and fields.py.
// Nothing here words an error. Whatever is thrown, a TypeError too, hands the fight to the interpreter.

const LARGEST = 2 ** 48;
const NO_FIELDS = {};
/** @type {Value[]} */
const NO_ITEMS = [];

/** What is left of the limits of the run in hand. */
let work = 0;
let depth = 0;
/** The variables that a part of a routine gives back to the rest. @type {Value[]} */
const handed = [null, null, null, null];

/** @type {(reason: string) => never} */
const giveUp = (reason) => {
  throw reason;
};
/** @type {() => never} */
const fault = () => giveUp("fault");
/** @type {() => never} */
const overLimit = () => giveUp("limit");

/** @param {number} whole */
function exact(whole) {
  return whole <= LARGEST && whole >= -LARGEST ? whole : giveUp("large");
}

/** In its lowest terms, and never whole. */
class Fraction {
  /** @param {number} over @param {number} under */
  constructor(over, under) {
    this.over = over;
    this.under = under;
  }
}

class Row {
  /** @param {number} table @param {string} key @param {string} label @param {bigint} overridden a bit for each column
   * @param {Fields} cells */
  constructor(table, key, label, overridden, cells) {
    this.table = table;
    this.key = key;
    this.label = label;
    this.overridden = overridden;
    this.cells = cells;
  }
}

/** @param {Value} value */
const isRecord = (value) => value !== null && value.constructor === Object;
/** @param {Value} value */
const isNumber = (value) => typeof value === "number" || typeof value === "boolean" || value instanceof Fraction;

/** @param {Value} value */
function truth(value) {
  if (typeof value !== "object" || value === null) return !!value;
  return Array.isArray(value) ? value.length > 0 : !isRecord(value) || Object.keys(value).length > 0;
}

/** @param {Value} value @returns {Rational} */
function number(value) {
  return typeof value === "number" || value instanceof Fraction ? value : typeof value === "boolean" ? +value : fault();
}

/** @param {Value} value */
function whole(value) {
  return typeof value === "number" ? exact(value) : typeof value === "boolean" ? +value : fault();
}

/** @param {number} value @param {number} low @param {number} high */
function between(value, low, high) {
  return value >= low && value <= high ? value : giveUp(Math.abs(value) > LARGEST ? "large" : "fault");
}

/** @param {Value} value @returns {Value[]} */
function sequence(value) {
  if (!Array.isArray(value)) fault();
  if ((work -= value.length) < 0) overLimit();
  return value;
}

/** @param {Value} value @param {number} level @returns {number} */
function sizeOf(value, level) {
  if (level > LIMITS.nesting) overLimit();
  let size = 0;
  if (Array.isArray(value)) for (let at = 0; at < value.length && size <= LIMITS.items; at++) size += sizeAsItem(value[at], level);
  else for (const slot in value) size += sizeAsItem(value[slot], level);
  return size > LIMITS.items ? overLimit() : size;
}

/** @param {Value} item @param {number} level @returns {number} */
function sizeAsItem(item, level) {
  if (typeof item !== "object") return typeof item === "string" ? 1 + (item.length >> 4) : 1;
  return Array.isArray(item) || isRecord(item) ? 1 + sizeOf(item, level + 1) : 1;
}

/** A list or a record that has just been made. @template Made @param {Made} value */
function sized(value) {
  return (work -= 2 * sizeOf(value, 1)) < 0 ? overLimit() : value;
}

/** A value that is about to go into a record. @param {Value} value */
const sizedIfAny = (value) => sized([value])[0];

/** For lists whose items have no size. @param {Value[]} left @param {Value[]} right */
function joinedLists(left, right) {
  const length = left.length + right.length;
  if (length > LIMITS.items || (work -= 2 * length) < 0) overLimit();
  if (!left.length || !right.length) return left.length ? left : right;
  const all = firstItems(left, left.length);
  for (let at = 0; at < right.length; at++) all.push(right[at]);
  return all;
}

/** A new list. For a short one, this is quicker than `slice`. @template Item @param {Item[]} list @param {number} some */
function firstItems(list, some) {
  const items = [];
  for (let at = 0; at < some; at++) items.push(list[at]);
  return items;
}

/** @param {string} text */
function shortEnough(text) {
  return text.length > LIMITS.text || (work -= text.length >> 3) < 0 ? overLimit() : text;
}

/** @param {number} over @param {number} under @returns {Rational} */
function ratio(over, under) {
  if (under === 0) fault();
  if (exact(over) % exact(under) === 0) return over / under + 0;
  let divisor = Math.abs(over);
  for (let rest = Math.abs(under); rest; ) [divisor, rest] = [rest, divisor % rest];
  if (under < 0) divisor = -divisor;
  work -= 16;
  return new Fraction(over / divisor, under / divisor);
}

/** @param {Value} value */
const over = (value) => (value instanceof Fraction ? value.over : whole(value));
/** @param {Value} value */
const under = (value) => (value instanceof Fraction ? value.under : 1);

/** @param {Value} left @param {Value} right @returns {Value} */
function add(left, right) {
  if (typeof left === "number" && typeof right === "number") return exact(left + right);
  if (typeof left === "string" && typeof right === "string") return shortEnough(left + right);
  if (Array.isArray(left) && Array.isArray(right)) return sized([...left, ...right]);
  return ratio(exact(over(left) * under(right)) + exact(over(right) * under(left)), under(left) * under(right));
}

/** @param {Value} value @returns {Rational} */
const negated = (value) => (value instanceof Fraction ? new Fraction(-value.over, value.under) : 0 - whole(value));
/** @type {(left: Value, right: Value) => Rational} */
const subtract = (left, right) => add(left, negated(right));
/** @type {(left: Value, right: Value) => Rational} */
const multiply = (left, right) => ratio(over(left) * over(right), under(left) * under(right));
/** @type {(left: Value, right: Value) => Rational} */
const divide = (left, right) => ratio(over(left) * under(right), under(left) * over(right));
/** @type {(left: Value, right: Value) => number} */
const floorDivide = (left, right) => floor(divide(left, right));
/** @type {(left: Value, right: Value) => Rational} */
const modulo = (left, right) => subtract(left, multiply(floorDivide(left, right), right));

/** @type {(left: number, right: number) => number} */
const wholeDivide = (left, right) => (right ? Math.floor(left / right) + 0 : fault());
/** @type {(left: number, positive: number) => number} */
const wholeModulo = (left, positive) => (left < 0 ? left - Math.floor(left / positive) * positive : left % positive);

/** @param {Value} base @param {Value} exponent */
function power(base, exponent) {
  let [result, square] = [number(1), number(base)];
  for (let left = Math.abs(whole(exponent)); left; left = Math.floor(left / 2)) {
    if (left % 2) result = multiply(result, square);
    if (left > 1) square = multiply(square, square);
  }
  return exponent < 0 ? divide(1, result) : result;
}

/** Below 0 if the left is the less. @param {Value} left @param {Value} right */
function compare(left, right) {
  if (typeof left === "number" && typeof right === "number") return left - right;
  return exact(over(left) * under(right)) - exact(over(right) * under(left));
}

/** Whether two lists, records, fractions, dice or rows have the same parts.
 * @param {Value} left @param {Value} right @param {(left: Value, right: Value) => boolean} same */
function haveSameParts(left, right, same) {
  if (!left || !right || typeof left !== "object" || left.constructor !== right.constructor) return false;
  if (left instanceof Character) return false;
  const keys = Object.keys(left);
  work -= keys.length;
  return keys.length === Object.keys(right).length && keys.every((key) => key in right && same(left[key], right[key]));
}

/** A rule's `==`. @param {Value} left @param {Value} right @returns {boolean} */
function alike(left, right) {
  if (left instanceof Row) left = left.key;
  if (right instanceof Row) right = right.key;
  if (typeof left === "boolean") left = +left;
  if (typeof right === "boolean") right = +right;
  return left === right || haveSameParts(left, right, alike);
}

/** No rule can tell them apart. @param {Value} left @param {Value} right @returns {boolean} */
function identical(left, right) {
  return left === right || (haveSameParts(left, right, identical) && `${Object.keys(left)}` === `${Object.keys(right)}`);
}

/** @param {Value} item @param {Value} all */
function within(item, all) {
  if (typeof all === "string" && typeof item === "string") return all.includes(item);
  for (let at = 0, { length } = sequence(all); at < length; at++) if (alike(item, all[at])) return true;
  return false;
}

/** For items that are alike only if they are the same. @param {Value} item @param {Value[]} all */
function among(item, all) {
  for (let at = 0; at < all.length; at++) if (all[at] === item) return true;
  work -= all.length;
  return false;
}

/** The arm of a match, or the row of a table, or -1. @param {Keys} keys @param {Value} value */
function armFor(keys, value) {
  if (typeof value === "string" || value === null) return keys.words.get(value) ?? -1;
  const isSmall = typeof value === "number" && value >= -100 && value < 200;
  if (isSmall) return ((keys.small ??= new Array(300))[value + 100] ??= armAmong(keys.spans, value));
  if (!isNumber(value)) return value instanceof Row ? (keys.words.get(value.key) ?? -1) : -1;
  return armAmong(keys.spans, value);
}

/** @param {Keys["spans"]} spans @param {Value} value */
function armAmong(spans, value) {
  let below = 0;
  for (let above = spans.length; below < above; ) {
    const middle = (below + above) >> 1;
    if (spans[middle][0] === null || compare(spans[middle][0], value) <= 0) below = middle + 1;
    else above = middle;
  }
  if (!below) return -1;
  const span = spans[below - 1];
  return span[1] === null || compare(value, span[1]) <= 0 ? span[2] : -1;
}

const SLOTS = new Map(DATA.names.map((name, at) => [name, `p${at}`]));
/** @param {string} slot */
const nameOf = (slot) => DATA.names[+slot.slice(1)];

/** @param {Value} owner @param {Value} name @returns {Value} */
function fieldOf(owner, name) {
  if (owner instanceof Dice) return dicePart(owner, name);
  const fields = owner instanceof Row ? owner.cells : isRecord(owner) ? owner : fault();
  const value = fields[SLOTS.get(name) ?? "none"];
  if (value !== undefined) return value;
  return owner instanceof Row && name === "key" ? owner.key : owner instanceof Row && name === "label" ? owner.label : fault();
}

/** @param {Value[]} list @param {number} index */
function itemAt(list, index) {
  const at = index < 0 ? index + list.length : index;
  return at >= 0 && at < list.length ? list[at] : fault();
}

/** @param {Value} owner @param {Value} index */
function itemOf(owner, index) {
  return Array.isArray(owner) ? itemAt(owner, whole(index)) : owner instanceof Dice ? fault() : fieldOf(owner, index);
}

/** @param {Value} list @param {Value} start @param {Value} stop */
function sliceOf(list, start, stop) {
  if (sequence(list) && start === null && typeof stop === "number" && stop >= 0) return stop < list.length ? firstItems(list, stop) : list;
  return list.slice(start === null ? 0 : whole(start), stop === null ? list.length : whole(stop));
}

/** @param {Value} owner @param {Value} index @param {Value} value */
function withItem(owner, index, value) {
  itemOf(owner, index);
  if (Array.isArray(owner)) {
    const list = owner.slice();
    list[index < 0 ? index + list.length : +index] = value;
    return sized(list);
  }
  const change = { [SLOTS.get(index) ?? fault()]: value };
  if (!(owner instanceof Row)) return sized({ ...owner, ...change });
  return rowFrom({ [SLOTS.get("key") ?? fault()]: owner.key, ...overridesOf(owner), ...change }, owner.table);
}

/** @param {Value} value @returns {string} */
function asText(value) {
  if (typeof value !== "object" || value === null) return value === null ? "none" : String(value);
  if (value instanceof Fraction) {
    if (1e6 % value.under) return `${value.over}/${value.under}`;
    const size = Math.abs(value.over);
    const millionths = String((size % value.under) * (1e6 / value.under)).padStart(6, "0");
    return `${value.over < 0 ? "-" : ""}${Math.floor(size / value.under)}.${millionths.replace(/0+$/, "")}`;
  }
  if (Array.isArray(value)) return shortEnough(value.map(asText).join(", "));
  if (value instanceof Dice) return diceText(value);
  if (!isRecord(value)) return value instanceof Row ? value.label : value.name;
  return Object.keys(value).map((slot) => `${nameOf(slot)}: ${asText(value[slot])}`).join(", ");
}

/** A computed value as its field holds it. @param {Value} value @param {Type} wanted @returns {Value} */
function conform(value, wanted) {
  if (value === null) return wanted.optional || wanted.kind === "any" ? null : fault();
  switch (wanted.kind) {
    case "integer":
    case "number":
      value = wanted.kind === "integer" ? whole(value) : number(value);
      if (wanted.low !== undefined && compare(value, wanted.low) < 0) fault();
      if (wanted.high !== undefined && compare(value, wanted.high) > 0) fault();
      return !wanted.choices || within(value, wanted.choices) ? value : fault();
    case "text":
      if (value instanceof Row) value = wanted.choices ? value.key : value.label;
      return typeof value === "string" && (!wanted.choices || wanted.choices.includes(value)) ? value : fault();
    case "boolean":
      return typeof value === "boolean" ? value : fault();
    case "character":
      return value instanceof Character ? value : fault();
    case "dice":
      return wanted.simple && !isSimple(asDice(value)) ? fault() : asDice(value);
    case "list":
      return sequence(value).map((item) => (wanted.of ? conform(item, wanted.of) : item));
    case "record":
      return !isRecord(value) ? fault() : wanted.fields ? recordFrom(value, wanted.fields) : value;
    case "row":
      return value instanceof Row && value.table === wanted.table ? value : rowFrom(value, wanted.table ?? fault());
    default:
      return wanted.kind === "any" ? value : fault();
  }
}

/** @param {Fields} given @param {Field[]} fields */
function recordFrom(given, fields) {
  /** @type {Fields} */
  const record = {};
  for (let at = 0; at < fields.length; at++) {
    const field = fields[at];
    const value = given[field.slot];
    record[field.slot] = value !== undefined ? conform(value, field.type) : "default" in field ? field.default : fault();
  }
  return record;
}

/** Those of the fields that are given. @param {Fields} given @param {Field[]} fields */
function someFields(given, fields) {
  /** @type {Fields} */
  const record = {};
  for (const { slot, type } of fields) if (given[slot] !== undefined) record[slot] = conform(given[slot], type);
  return record;
}

/** @param {Value} given @param {number} table */
function rowFrom(given, table) {
  const typed = typeof given === "string" ? given : isRecord(given) ? fieldOf(given, "key") : fault();
  const [word, catalogue] = [typed instanceof Row ? typed.key : asText(typed), CATALOGUES[table]];
  const key = catalogue.rows.has(word) ? word : (catalogue.spellings.get(folded(word)) ?? fault());
  return rowOf(table, key, typeof given === "string" ? NO_FIELDS : someFields(given, (catalogue.fields ??= decode(catalogue.columns))));
}

/** The spelling under which typed names match. @param {string} name */
function folded(name) {
  return name.trim().toUpperCase().toLowerCase().replaceAll("ς", "σ").replace(/[- ]/g, "_");
}
