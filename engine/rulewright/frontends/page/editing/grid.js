// A table as a grid, which takes typing, and cells pasted from a spreadsheet.

import { h } from "../dom.js";
import { actionButton, button, quiet, row } from "../parts/controls.js";
import { spoken } from "../parts/words.js";
import { typed } from "../state/store.js";

const stored = (name) => typed(`grid ${name}`);
export const isGridOpen = (name) => Boolean(stored(name).values.rows);
export const openGrid = (name, { rows }) => stored(name).change({ rows, from: JSON.stringify(rows) });

/** A spreadsheet puts tabs between cells, and quotes round one that holds a tab or a line break. */
function cellsOf(text) {
  const rows = [[]];
  for (const [, inQuotes, bare, end] of text
    .replace(/[\r\n]+$/, "")
    .matchAll(/(?:"((?:[^"]|"")*)"|([^\t\r\n]*))(\t|\r\n?|\n|$)/g)) {
    rows.at(-1).push(bare ?? inQuotes.replaceAll('""', '"').replace(/\s*\n\s*/g, " "));
    if (!end) break;
    if (end !== "\t") rows.push([]);
  }
  return rows;
}

export function grid({ table, headers }, { name, off, write }) {
  const { values, change, clear } = stored(name);
  const { rows } = values;
  const blank = () => ({ was: null, cells: headers.map(() => "") });
  const focus = (within, y, x) =>
    queueMicrotask(() => within.querySelectorAll("tbody tr")[y]?.querySelectorAll("input")[x]?.focus());

  function put(top, left, block) {
    const grown = Array.from({ length: Math.max(rows.length, top + block.length) }, (_, y) => rows[y] ?? blank());
    change({
      rows: grown.map(({ was, cells }, y) => ({
        was,
        cells: cells.map((cell, x) => block[y - top]?.[x - left] ?? cell),
      })),
      fault: null,
    });
  }

  function paste(event, y, x) {
    const block = cellsOf(event.clipboardData.getData("text/plain"));
    if (block.flat().length < 2) return;
    event.preventDefault();
    const isHeader = (cell, at) => spoken(cell).trim().toLowerCase() === spoken(headers[x + at]).toLowerCase();
    const body = block.length > 1 && block[0].filter(isHeader).length * 2 >= block[0].length ? block.slice(1) : block;
    const width = Math.max(...body.map((cells) => cells.findLastIndex((cell) => cell.trim()) + 1));
    if (x + width <= headers.length) put(y, x, body);
    else
      change({
        fault: `That is ${width} columns, and there is room for ${headers.length - x} from here, so nothing was pasted.`,
      });
  }

  function move(event, y, x) {
    const step = { ArrowDown: 1, Enter: 1, ArrowUp: -1 }[event.key];
    if (step) (event.preventDefault(), focus(event.target.closest("table"), y + step, x));
  }

  const widths = headers.map((_, x) => Math.min(48, Math.max(3, ...rows.map(({ cells }) => cells[x].length))));
  const cell = (value, y, x) =>
    h("input", {
      value,
      size: widths[x],
      "aria-label": `${spoken(headers[x])}, row ${y + 1}`,
      autocapitalize: "off",
      autocomplete: "off",
      oninput: ({ target }) => put(y, x, [[target.value]]),
      onpaste: (event) => paste(event, y, x),
      onkeydown: (event) => move(event, y, x),
    });
  const remover = (y) =>
    button("×", () => change({ rows: rows.filter((_, at) => at !== y) }), "plain", {
      "aria-label": `Remove row ${y + 1}`,
    });
  const add = ({ target }) => (change({ rows: [...rows, blank()] }), focus(target.closest(".stack"), rows.length, 0));
  const save = () => write({ action: "set_rows", table, rows, opened: JSON.parse(values.from) }, clear);
  return h(
    "div.stack",
    {},
    h(
      "div.grid",
      {},
      h(
        "table",
        {},
        h(
          "thead",
          {},
          h(
            "tr",
            {},
            headers.map((header) => h("th", { scope: "col" }, spoken(header))),
          ),
        ),
        h(
          "tbody",
          {},
          rows.map(({ cells }, y) =>
            h(
              "tr",
              {},
              cells.map((value, x) => h("td", {}, cell(value, y, x))),
              h("td", {}, remover(y)),
            ),
          ),
        ),
      ),
    ),
    values.fault
      ? h("p.error", { role: "alert" }, values.fault)
      : quiet("Type in any cell, or paste cells from a spreadsheet. An empty cell takes its column's default."),
    row(
      actionButton("Write into the draft", save, "main", { off }),
      button("Add a row", add),
      button("Discard", clear),
    ),
  );
}
