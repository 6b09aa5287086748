// @ts-check
// A fight's odds: each side's chance as bars, and the report as the server words it.

import { h } from "../dom.js";
import { barTable, legend } from "./chart.js";
import { quiet } from "./controls.js";
import { capital, percent, shown, signed, spoken } from "./words.js";

/** @import { Case, Chance, Odds, Study, TextTable } from "../state/shapes.js" */

/** @type {(interval: number[] | null | undefined, words: (end: number) => string | number) => string} */
const range = (interval, words) => (interval ? interval.map((end) => words(100 * end)).join(" to ") : "exact");

/**
 * A row for a chance under each ruleset, as `pick` finds it in their odds. A `side` has a range for its change.
 * @param {string} label
 * @param {Case} played
 * @param {(odds: Odds) => Chance | undefined} pick
 * @param {string} [side]
 */
function chanceRow(label, { odds, change }, pick, side = "") {
  const found = odds.map((each) => pick(each) ?? { chance: 0 });
  const chances = found.map(({ chance }) => chance);
  const rest =
    odds.length > 1
      ? [
          signed(100 * (chances[1] - chances[0]), 0),
          change?.[side] ? range(change[side].interval, (end) => signed(end, 0)) : "",
        ]
      : [range(found[0].interval, Math.round)];
  return { label, chances, cells: [...chances.map((chance) => percent(chance, 0)), ...rest] };
}

/**
 * @param {string} title
 * @param {string[]} rulesets
 * @param {ReturnType<typeof chanceRow>[]} rows
 */
const chanceTable = (title, rulesets, rows) => [
  rulesets.length > 1 && legend(rulesets),
  barTable(
    title,
    { columns: [...(rulesets.length > 1 ? [...rulesets, "change"] : ["chance"]), "likely range"], rows },
    1,
  ),
];

/**
 * @param {Study} study
 * @param {(a: string, b: string) => number} [order] Of the sides.
 */
export function standings({ rulesets, results: [played] }, order = () => 0) {
  const { days } = played;
  if (days) {
    const whole = chanceRow("All the fights", played, (each) => days[played.odds.indexOf(each)].survives, days[0].side);
    return chanceTable("The chance of winning every fight", rulesets, [whole]);
  }
  const wins = Object.keys(played.odds[0].wins)
    .sort(order)
    .map((side) => chanceRow(capital(side), played, (each) => each.wins[side], side));
  const others = [
    chanceRow("A draw", played, (each) => each.draw),
    chanceRow("Undecided", played, (each) => each.undecided),
  ];
  return chanceTable("Each side's chance of winning", rulesets, [
    ...wins,
    ...others.filter(({ chances }) => chances.some(Boolean)),
  ]);
}

/**
 * The first side's chance for each value that was tried: as bars, or for two things as a shaded grid.
 * @param {Study} study
 */
export function sweep({ rulesets, results, vary, across }) {
  const side = results[0].days?.[0].side ?? Object.keys(results[0].odds[0].wins)[0];
  const title = `${capital(side)}: the chance of winning`;
  /** @type {(name: string | null, value: any) => string} */
  const tried = (name, value) =>
    /[+-]=?$/.test(name ?? "") ? signed(name?.includes("-", name.length - 2) ? -value : +value, 0) : shown(value);
  const rowOf = (/** @type {Case} */ played) =>
    chanceRow(
      tried(vary, played.value),
      played,
      (each) => played.days?.[played.odds.indexOf(each)].survives ?? each.wins[side],
      side,
    );
  if (!across) return chanceTable(title, rulesets, results.map(rowOf));
  const lines = [...Map.groupBy(results, ({ value }) => tried(vary, value))];
  const cell = (/** @type {Case} */ played) => {
    const { chances, cells } = rowOf(played);
    return h("td", { style: `--chance: ${chances[0]}`, title: cells[1] }, cells[0]);
  };
  const words = (/** @type {string | null} */ name) =>
    spoken(name)
      .replace(/[+-]=?$/, "")
      .replaceAll(".", " ");
  return h(
    "div.scrolls",
    { tabIndex: 0 },
    h(
      "table.report.heat",
      { "aria-label": title },
      h("caption", {}, `${title}, by ${words(vary)} (down) and ${words(across)} (across)`),
      h(
        "tr",
        {},
        h("td"),
        lines[0][1].map((each) => h("th", { scope: "col" }, tried(across, each.across))),
      ),
      lines.map(([label, cases]) => h("tr", {}, h("th", { scope: "row" }, label), cases.map(cell))),
    ),
  );
}

/** @param {TextTable} table */
function textTable({ title, header, rows }) {
  const line = (/** @type {string[]} */ [name, ...cells]) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, name),
      cells.map((text) => h("td", {}, text)),
    );
  const head = h(
    "tr",
    {},
    header.map((text) => h("th", { scope: "col" }, text)),
  );
  return [
    title && h("h3", {}, title),
    h(
      "div.scrolls",
      { tabIndex: 0 },
      h(
        "table.report",
        { "aria-label": title || capital(header[0] ?? "") },
        h("thead", {}, head),
        h("tbody", {}, rows.map(line)),
      ),
    ),
  ];
}

/** @param {string[]} lines */
export const remarks = (lines) => h("div.stack.tight.remarks", {}, lines.map(quiet));

/**
 * The first table is who wins, which `standings` shows. A day alone has no such table.
 * @param {Study} study
 */
export const report = ({ headline, tables, summary, notes, rulesets, results }) => [
  tables.slice(results[0].days && rulesets.length === 1 ? 0 : 1).map(textTable),
  remarks([...summary.filter((line) => line !== headline), ...notes]),
];
