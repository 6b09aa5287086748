// Odds as tables with bars, which a screen reader and a phone can both follow. The server makes the rows.

import { h } from "../dom.js";
import { ask, request } from "../state/api.js";
import { query } from "../state/queries.js";
import { tab } from "../state/store.js";
import { button, queryError, quiet, row } from "./controls.js";
import { capital } from "./words.js";

const ESTIMATE_RUNS = 10_000;

/**
 * The odds of `subject` under one or two `sides`, each {rules, inputs, options}, with the `digest` of its rules so
 * that an edited file is noticed. `more` goes into the request.
 */
export function oddsChart(name, subject, sides, more = {}) {
  const question = JSON.stringify([subject, sides, more]);
  const isEstimate = tab.get(`estimate ${name}`) === question;
  const body = { ...more, ...(isEstimate && { simulate: ESTIMATE_RUNS, seed: 1 }) };
  const load = (signal) => {
    const [first, second] = sides.map(({ rules, inputs, options }) => ({ ...rules, inputs, options }));
    if (second) return request("v1/compare", { procedure: subject.split("/")[1], first, second, ...body }, signal);
    return ask(sides[0].rules, subject, "odds", { inputs: first.inputs, options: first.options, ...body }, signal);
  };
  const { data, error, loading } = query(`odds ${name} ${subject}`, [question, isEstimate], load, 250);
  const offer =
    error?.code === "too-large" &&
    !isEstimate &&
    row(button("Estimate instead", () => tab.set(`estimate ${name}`, question), "main"));
  return h(
    "div.stack",
    { "aria-busy": String(loading) },
    error ? [queryError(error), offer] : data ? chart(data.chart) : quiet("Working out the odds…"),
  );
}

export const legend = (names) =>
  h(
    "p.row",
    {},
    names.map((name, at) => h(at ? "span.key.second" : "span.key", {}, name)),
  );

function chart({ sides, panels, fixed, differs, notes }) {
  return [
    sides.length > 1 && legend(sides),
    sides.length > 1 && !differs && h("p", {}, "With these inputs the odds are the same."),
    panels.map((panel) =>
      h(
        "div.stack.tight",
        {},
        row(h("h3", {}, capital(panel.label)), h("span.quiet", {}, panel.summary)),
        barTable(`Odds of ${panel.label}`, panel),
      ),
    ),
    fixed.length > 0 && h("p", {}, `Always: ${fixed.map(({ label, value }) => `${label} ${value}`).join("; ")}.`),
    notes.map(quiet),
  ];
}

/** Each row is {label, chances, cells}: a bar for each chance, and a cell under each column. `full` is the longest bar's chance. */
export function barTable(title, { columns, rows }, full = Math.max(...rows.flatMap(({ chances }) => chances))) {
  const count = rows[0]?.chances.length;
  const bar = (chance, at) =>
    h(at ? "div.bar.second" : "div.bar", { style: `width: ${chance ? `max(1px, ${(100 * chance) / full}%)` : 0}` });
  const heading = (text, at) =>
    count > 1 && at < count
      ? h(at ? "span.key.second" : "span.key", { role: "img", "aria-label": text, title: text })
      : text;
  const line = ({ label, chances, cells }) =>
    h(
      "tr",
      {},
      h(label.length > 16 ? "th.wordy" : "th", { scope: "row" }, label),
      h(count > 1 ? "td.bars.two" : "td.bars", {}, chances.map(bar)),
      cells.map((text) => h("td", {}, text)),
    );
  const head = h(
    "tr",
    {},
    h("td"),
    h("td"),
    columns.map((text, at) => h("th", { scope: "col" }, heading(text, at))),
  );
  return h(
    "div.scrolls",
    {},
    h("table.chart", { "aria-label": title }, h("thead", {}, head), h("tbody", {}, rows.map(line))),
  );
}
