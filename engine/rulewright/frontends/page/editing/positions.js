// The server counts lines and characters from 1. A text area counts UTF-16 units from the start, so an emoji is two.

export function offsetOf(text, { line, column }) {
  const lines = text.split("\n");
  const before = [...lines.slice(0, line - 1), [...(lines[line - 1] ?? "")].slice(0, column - 1).join("")];
  return Math.min(text.length, before.join("\n").length);
}

export function positionOf(text, offset) {
  const lines = text.slice(0, offset).split("\n");
  return { line: lines.length, column: [...lines.at(-1)].length + 1 };
}

/** Where an offset into `before` is in `after`: it moves along if the text ahead of it has changed. */
export function followed(offset, before, after) {
  return after.startsWith(before.slice(0, offset)) ? offset : Math.max(0, offset + after.length - before.length);
}
