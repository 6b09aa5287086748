// The functions that expressions call. Each is named after its Python counterpart.

/** @param {Value} value */
const floor = (value) => Math.floor(over(value) / under(value));
/** @param {Value} value */
const ceil = (value) => Math.ceil(over(value) / under(value)) + 0;
/** @param {Value} value */
const round = (value) => floor(add(number(value), new Fraction(1, 2)));
/** @param {Value} value */
const abs = (value) => (over(value) < 0 ? negated(value) : number(value));

/** One list, or its items. @param {Value[]} given */
const spread = (given) => (given.length === 1 && Array.isArray(given[0]) ? sequence(given[0]) : given);

/** @param {Value[]} values @param {number} sign */
function extreme(values, sign) {
  let best = number(values[0]);
  for (const each of values) if (sign * compare(each, best) > 0) best = number(each);
  return best;
}

/** @param {Value[]} given */
const min = (...given) => extreme(spread(given), -1);
/** @param {Value[]} given */
const max = (...given) => extreme(spread(given), 1);
/** @type {(value: Value, low: Value, high: Value) => Rational} */
const clamp = (value, low, high) =>
  compare(low, high) > 0 ? fault() : number(compare(value, low) < 0 ? low : compare(value, high) > 0 ? high : value);

/** @param {Value[]} given */
function sum(...given) {
  let total = 0;
  for (const each of spread(given)) total = add(total, number(each));
  return total;
}

/** @param {number[]} values */
function wholeSum(values) {
  let total = 0;
  for (let at = 0; at < values.length; at++) total = exact(total + values[at]);
  return (work -= values.length) < 0 ? overLimit() : total;
}

/** @param {Value} values */
const len = (values) => (typeof values === "string" ? [...values].length : Array.isArray(values) ? values.length : fault());
/** @param {Value} values */
const any = (values) => sequence(values).some(truth);
/** @param {Value} values */
const all = (values) => sequence(values).every(truth);

/** By code point, as Python has it. @param {string} left @param {string} right */
function compareTexts(left, right) {
  let at = 0;
  while (at < left.length && left[at] === right[at]) at++;
  return (left.codePointAt(at) ?? -1) - (right.codePointAt(at) ?? -1);
}

/** In place, keeping equals in their order. The built-in sort is slow to start, and most lists are short.
 * @template Item @param {Item[]} items @param {(left: Item, right: Item) => number} order */
function sortedIn(items, order) {
  if (items.length > 16) return items.sort(order);
  for (let at = 1; at < items.length; at++) {
    const item = items[at];
    let to = at;
    for (; to && order(items[to - 1], item) > 0; to--) items[to] = items[to - 1];
    items[to] = item;
  }
  return items;
}

/** @param {number[]} values */
const sortedWhole = (values) => sortedIn(values, compare);

/** @param {Value} values @returns {Value[]} */
function sorted(values) {
  work -= 4 * sequence(values).length;
  if (values.every((/** @type {Value} */ each) => typeof each === "string")) return values.slice().sort(compareTexts);
  return sortedIn(values.map(number), compare);
}

/** @param {Value} first @param {Value} last */
function range(first, last) {
  if (whole(last) - whole(first) >= LIMITS.items) overLimit();
  const numbers = [];
  for (let each = +first; each <= last; each++) numbers.push(each);
  return sequence(numbers);
}

/** @param {Value} values @param {Value} value */
const count = (values, value) => sequence(values).filter((each) => alike(value, each)).length;

/** @param {Value} values */
function unique(values) {
  /** @type {Value[]} */
  const kept = [];
  if (sequence(values).length < 2) return values;
  for (let at = 0; at < values.length; at++) if (!within(values[at], kept)) kept.push(values[at]);
  return kept;
}

/** @param {Value} some */
const howMany = (some) => (whole(some) < 0 ? fault() : +some);
/** @type {(values: Value, some: Value) => Value[]} */
const highest = (values, some) => sorted(values).slice(Math.max(0, values.length - howMany(some)));
/** @type {(values: Value, some: Value) => Value[]} */
const lowest = (values, some) => sorted(values).slice(0, howMany(some));

/** Both lists are the caller's own, and may be changed. @param {Rational[]} measures @param {Value[]} items */
function sortedBy(measures, items) {
  if (items.length > 16) return manySortedBy(measures, items);
  for (let at = 1; at < items.length; at++) {
    const measure = measures[at];
    const item = items[at];
    let to = at;
    for (; to && compare(measures[to - 1], measure) > 0; to--) (measures[to] = measures[to - 1]), (items[to] = items[to - 1]);
    measures[to] = measure;
    items[to] = item;
  }
  return items;
}

/** @type {(measures: Rational[], items: Value[]) => Value[]} */
const manySortedBy = (measures, items) => [...items.keys()].sort((one, other) => compare(measures[one], measures[other])).map((at) => items[at]);

/** @type {(choices: Value[], face: number) => Value} */
const picked = (choices, face) => (choices.length ? choices[face - 1] : null);

/** @param {Value[]} parts */
const fill = (...parts) => shortEnough(parts.map(asText).join(""));
/** @param {Value} values @param {Value} separator */
function join(values, separator = ", ") {
  if (asText(separator).length * (sequence(values).length - 1) > LIMITS.text) overLimit();
  return shortEnough(values.map(asText).join(asText(separator)));
}
/** @param {Value} word */
const label = (word) => fill(word).replaceAll("_", " ");
/** @param {Value} some @param {Value} one @param {Value} many */
const plural = (some, one, many = null) => fill(number(some), " ", alike(some, 1) ? one : truth(many) ? many : fill(one, "s"));

/** @type {(rows: Value[], name: string) => Value[]} */
const columnOf = (rows, name) => rows.map((row) => fieldOf(row, name));

/** @param {Value} amount @param {Rational} each */
function toRounds(amount, each) {
  return amount === null ? null : over(amount) < 0 ? fault() : ceil(multiply(amount, each));
}
