// @ts-check
// Searches a ruleset's stock characters: by name, or by any field of the sheet, as in "armour 3" or "skill 30-45".

import { h } from "../dom.js";
import { tab } from "../state/store.js";
import { named, textBox } from "./controls.js";
import { matches, select } from "./menu.js";
import { labelOf, shown, spoken } from "./words.js";

/** @import { Described, Field, Stock, Values } from "../state/shapes.js" */
/** @typedef {Stock & {key: string, label: string}} Entry */

const MOST_IN_A_MENU = 30;
const FIGURE = String.raw`-?[\d./]*\d`;

/** @type {(described: Described) => Entry[]} */
export const stockOf = ({ characters }) =>
  Object.entries(characters).map(([key, each]) => ({ ...each, key, label: labelOf(key, each) }));

/** @type {(described: Described, sheet: Values) => [string, Field][]} */
const listedFields = (described, sheet) =>
  Object.entries(described.sheet).filter(([name, field]) => field.listed && (sheet[name] ?? "") !== "");

/**
 * Listed whole numbers with few values, such as a level.
 * @type {(described: Described, sheet: Values) => [string, Field][]}
 */
export const steppedFields = (described, sheet) =>
  listedFields(described, sheet).filter(
    ([, { type, min = -Infinity, max = Infinity, formula }]) =>
      type === "integer" && !formula && max - min < MOST_IN_A_MENU,
  );

/** @type {(described: Described, sheet: Values) => string} */
export const listedText = (described, sheet) =>
  listedFields(described, sheet)
    .filter(([name, field]) => sheet[name] !== field.default)
    .map(([name, field]) =>
      Number.isNaN(amount(sheet[name])) ? shown(sheet[name]) : `${labelOf(name, field)} ${figure(sheet[name])}`,
    )
    .join(", ");

/** @param {any} value */
const figure = (value) =>
  typeof value === "number" && value > 0 && value < 1 && Number.isInteger(1 / value) ? `1/${1 / value}` : shown(value);

/** @param {any} value */
function amount(value) {
  const [above, below = 1] = String(value).split("/").map(Number);
  return above / below;
}

/**
 * A field's name with a number or a range after it is a test of that field. The other words are looked for as text.
 * @param {Described} described
 * @param {string} search
 * @param {Entry[]} entries
 */
function searched(described, search, entries) {
  const fields = Object.entries(described.sheet)
    .flatMap(([name, field]) =>
      [name, labelOf(name, field)].map((word) => [spoken(word).replace(/[^\p{L}\p{N} ]/gu, "."), name]),
    )
    .sort(([a], [b]) => b.length - a.length);
  /** @type {((entry: Entry) => boolean)[]} */
  const tests = [];
  let rest = spoken(search);
  for (const [word, name] of fields)
    rest = rest.replace(
      new RegExp(`(?:^| )${word}[ :=]*(${FIGURE})(?: *(?:-|–|to) *(${FIGURE}))?,?`, "i"),
      (_, low, high = low) => {
        tests.push(({ sheet }) => amount(sheet[name]) >= amount(low) && amount(sheet[name]) <= amount(high));
        return " ";
      },
    );
  // A name that starts with what was typed comes before one that only holds it.
  const rank = (/** @type {Entry} */ { label }) => Number(!label.toLowerCase().startsWith(rest.trim().toLowerCase()));
  return entries
    .filter(
      (entry) =>
        tests.every((test) => test(entry)) &&
        matches(
          `${entry.label} ${listedFields(described, entry.sheet).map(([name]) => figure(entry.sheet[name]))}`,
          rest,
        ),
    )
    .sort((a, b) => rank(a) - rank(b));
}

/**
 * The controls, and the entries that they let through.
 * @param {string} name What the tab remembers the search by.
 * @param {Described} described
 */
export function stockSearch(name, described) {
  const stock = stockOf(described);
  const { search = "", only = "" } = tab.get(name) ?? {};
  const groups = Object.entries(described.sheet)
    .filter(([, field]) => field.listed)
    .map(([key, field]) => {
      const values = [...new Set(stock.map(({ sheet }) => sheet[key] ?? null))].filter((value) => value !== null);
      values.sort((a, b) => amount(a) - amount(b) || String(a).localeCompare(b));
      const title = labelOf(key, field);
      const each =
        values.length > 1 ? values.map((value) => [JSON.stringify([key, value]), `${title} ${figure(value)}`]) : [];
      const isPartial = stock.some(({ sheet }) => (sheet[key] ?? null) === null);
      return [title, [...(isPartial ? [[JSON.stringify([key]), `${title}: any`]] : []), ...each]];
    });
  const [field, wanted] = only ? JSON.parse(only) : [];
  const isLetThrough = (/** @type {Entry} */ { sheet }) =>
    !described.sheet[field] || (wanted === undefined ? (sheet[field] ?? null) !== null : sheet[field] === wanted);
  const found = searched(described, search, stock.filter(isLetThrough));
  const box = textBox(search, (/** @type {string} */ text) => tab.set(name, { only, search: text }), {
    type: "search",
    placeholder: `Search all ${stock.length}`,
  });
  const filter = select([["", "All"], ...groups], only, (/** @type {string} */ chosen) =>
    tab.set(name, { search, only: chosen }),
  );
  const numbers = Object.entries(described.sheet).filter(([, { type }]) => ["integer", "number"].includes(type));
  const example = numbers.findLast(([, { listed }]) => listed) ?? numbers[0];
  return {
    found,
    isTyped: Boolean(search.trim()),
    hint: `Search by name${example ? `, or by a number, as in “${labelOf(...example)} 2-4”` : ""}.`,
    controls: h("div.searching", {}, named("Search the stock", box), groups.length > 0 && named("Show only", filter)),
  };
}
