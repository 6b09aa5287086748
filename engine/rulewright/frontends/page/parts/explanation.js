// A run in plain words. A line opens to its working, its ruling and its source.

import { h } from "../dom.js";
import { tab } from "../state/store.js";
import { fold } from "./controls.js";

const indent = (depth) => `--depth: ${Math.min(depth, 6)}`;

/** Lines of {text, depth}, such as a log entry's or a told fight's. */
export const lineList = (lines) =>
  lines.length > 0 &&
  h(
    "ul.explanation",
    {},
    lines.map(({ text, depth }) => h("li", { style: indent(depth) }, h("p", {}, text))),
  );

export function explanation({ explanation: lines = [], trace, dice, seed }) {
  const run = `${seed} ${dice}`;
  const item = ({ text, depth, steps, kind }, at) => {
    const entries = steps.map((step) => trace[step]).filter(Boolean);
    const open = tab.get("open line") === `${run} ${at}`;
    const toggle = (event) => (event.preventDefault(), tab.set("open line", open ? null : `${run} ${at}`));
    const opening =
      entries.length > 0 && h("details", { open }, h("summary", { onclick: toggle }, text), open && behind(entries));
    return h(`li.is-${kind}`, { style: indent(depth) }, opening || h("p", {}, text));
  };
  return lines.length > 0 && h("ul.explanation", {}, lines.map(item));
}

function behind(entries) {
  const distinct = (texts) => [...new Set(texts.filter(Boolean))];
  const places = distinct(entries.map(({ file }) => file)).map((file) => {
    const lines = distinct(entries.filter((entry) => entry.file === file).map(({ line }) => line));
    return `${file}, ${lines.length > 1 ? "lines" : "line"} ${lines.sort((a, b) => a - b).join(", ")}`;
  });
  return h(
    "div.behind.stack.tight",
    {},
    distinct(entries.map(({ note }) => note)).map((note) => h("p.ruling", {}, note)),
    workingList(entries, true),
    places.map((place) => h("small", {}, place)),
  );
}

function workingList(entries, isFlat) {
  const lines = entries
    .flatMap(({ lines, depth }) => lines.filter(({ shown }) => shown).map((line) => ({ ...line, depth })))
    .sort((a, b) => a.order - b.order);
  return (
    lines.length > 0 &&
    h(
      "ul.working",
      {},
      lines.map(({ kind, text, depth }) => h(`li.is-${kind}`, { style: indent(isFlat ? 0 : depth) }, text)),
    )
  );
}

export const working = ({ trace }) => trace.length > 0 && fold("working", "All the working", () => workingList(trace));
