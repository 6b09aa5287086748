// Draws what a text area cannot: colours, underlines and line numbers. They lie under it, and scroll with it.

import { el, fill, h } from "../dom.js";
import { coloured } from "./colours.js";
import { positionOf } from "./positions.js";

export function painter(text) {
  const copy = el("div.copy", { "aria-hidden": "true" });
  const numbers = el("div");
  let marked = [];
  let drawn = new Map();

  /** A problem stays marked, until the next check, for as long as its line is as it was. */
  function problems(lines = text.value.split("\n")) {
    return marked.filter(({ range, written }) => lines[range.start.line - 1] === written);
  }

  function draw() {
    const lines = text.value.split("\n");
    const found = problems(lines);
    const on = (at) => found.filter(({ range }) => range.start.line === at + 1);
    const [before, now] = [drawn, (drawn = new Map())];
    const rows = coloured(lines).map((pieces, at) => {
      const key = JSON.stringify([
        pieces,
        on(at).map(({ range, severity }) => [range.start.column, range.end.column, severity]),
      ]);
      const row =
        before.get(key)?.shift() ??
        el(
          "div",
          {},
          on(at).map((problem) => underline(lines[at], problem)),
          spans(pieces),
        );
      now.set(key, [...(now.get(key) ?? []), row]);
      return row;
    });
    fill(copy, rows);
    fill(
      numbers,
      lines.map((_, at) =>
        h(
          `div.${
            on(at)
              .map(({ severity }) => severity)
              .sort()[0] ?? ""
          }`,
          {},
          at + 1,
        ),
      ),
    );
    follow();
  }

  function follow() {
    copy.style.translate = `${-text.scrollLeft}px ${-text.scrollTop}px`;
    numbers.style.translate = `0 ${-text.scrollTop}px`;
  }

  /** Where an offset is in the window. The font has one width, so that is a matter of counting. */
  function caretBox(offset = text.selectionStart) {
    const { line, column } = positionOf(text.value, offset);
    const row = copy.children[line - 1];
    const { left, top, bottom, height } = row.getBoundingClientRect();
    const letter =
      row.lastElementChild.getBoundingClientRect().width / Math.max(1, [...row.lastElementChild.textContent].length);
    return { left: left + (column - 1) * letter, top, bottom, height };
  }

  /** Scrolls the cursor into view, with so many lines round it. */
  function reveal(room = 1) {
    const [caret, frame] = [caretBox(text.selectionEnd), text.getBoundingClientRect()];
    const margin = Math.min(room * caret.height, frame.height / 3);
    text.scrollTop += Math.min(0, caret.top - frame.top - margin) + Math.max(0, caret.bottom - frame.bottom + margin);
    text.scrollLeft +=
      Math.min(0, caret.left - frame.left - frame.width / 2) + Math.max(0, caret.left - frame.right + 40);
    follow();
  }

  text.addEventListener("scroll", follow);
  return {
    copy,
    gutter: el("div.gutter", { "aria-hidden": "true" }, numbers),
    draw,
    reveal,
    caretBox,
    problems,
    mark(found, source) {
      const lines = source.split(/\r\n?|\n/);
      marked = found.map((problem) => ({ ...problem, written: lines[problem.range.start.line - 1], source }));
      draw();
    },
  };
}

const spans = (pieces) =>
  h(
    "span",
    {},
    pieces.map(([words, colour]) => (colour && words ? h(`span.is-${colour}`, {}, words) : words)),
  );

/** An unseen second copy of the line, in which only the wavy line shows. */
function underline(line, { range: { start, end }, severity }) {
  const letters = [...line];
  const words = letters.slice(start.column - 1, end.column - 1).join("");
  return h(
    "span.under",
    {},
    letters.slice(0, start.column - 1).join(""),
    h(`u.is-${severity}`, {}, words || "\u00a0\u00a0"),
  );
}
