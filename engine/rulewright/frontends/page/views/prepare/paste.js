// @ts-check
// Adds characters to a side from pasted stat blocks, or rows of a spreadsheet.

import { h } from "../../dom.js";
import { button, errorText, labelled, quiet, row } from "../../parts/controls.js";
import { listedText } from "../../parts/stock.js";
import { counted } from "../../parts/words.js";
import { request } from "../../state/api.js";
import { namesAround, withMember } from "../../state/fights.js";
import { changeFight, unused } from "../../state/plans.js";
import { query } from "../../state/queries.js";
import { basesOf } from "../../state/rulesets.js";
import { typed } from "../../state/store.js";

/** @import { Bench, Place, Values } from "../../state/shapes.js" */
/** @typedef {{label: string, sheet: Values, left_out: string[], remarks: string[]}} Read */

/**
 * @param {Bench} bench
 * @param {Place} place
 */
export function pastedBlocks({ plan, rules, described }, place) {
  const id = `stat blocks ${place.stage} ${place.side}`;
  const { values, change, clear } = typed(id, { text: "" });
  const body = {
    text: values.text,
    as: "characters",
    extends: ("source" in rules ? basesOf(rules.source).join("+") : rules.ruleset) || undefined,
  };
  const load = (/** @type {AbortSignal} */ signal) => request("v1/import", body, signal);
  const { data, error, loading } = values.text.trim()
    ? query(id, body, load, 300)
    : { data: null, error: null, loading: false };
  /** @type {Read[]} */
  const read = (!loading && !error && Object.values(data?.sheets ?? {})) || [];

  function add() {
    let { fight } = plan;
    for (const { label, sheet, left_out } of read)
      fight = withMember(fight, place, unused(label, namesAround(fight, place)), {
        ...sheet,
        ...(left_out.length > 0 && { left_out }),
      });
    changeFight(plan, fight);
    clear();
  }

  const preview = (/** @type {Read} */ { label, sheet, left_out }) => [
    h("p", {}, h("strong", {}, label), " ", h("small", {}, listedText(described, sheet))),
    quiet(Object.keys(sheet.features ?? {}).join(", ")),
    left_out.length > 0 && h("p.warning", {}, `Left out: ${left_out.join("; ")}`),
  ];
  /** @type {string[]} */
  const remarks = read.length ? data.remarks : [];
  const box = h("textarea", {
    rows: 6,
    value: values.text,
    oninput: (/** @type {any} */ { target }) => change({ text: target.value }),
  });
  return [
    labelled(
      "Stat blocks",
      box,
      "One or many, from a book or a web page. Or rows from a spreadsheet, under their header.",
    ),
    h(
      "div.stack.tight",
      { role: "status" },
      errorText(error),
      loading && quiet("Reading…"),
      read.map(preview),
      remarks.map((text) => h("p.warning", {}, text)),
    ),
    read.length > 0 &&
      row(button(`Add ${read.length > 1 ? counted(read.length, "character") : read[0].label}`, add, "main")),
  ];
}
