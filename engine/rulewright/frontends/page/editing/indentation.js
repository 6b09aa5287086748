// Keeps YAML's indentation for the writer. Each function gives an edit for the text area's selection.

const lineStart = (value, at) => value.slice(0, at).lastIndexOf("\n") + 1;
const OPENS_STEPS = /^ *(- +)?(steps|then|else|do|changes|examples): *$/;

/** The new line starts under the last key, or further in if that key has no value yet. */
export function newLine({ value, selectionStart: start, selectionEnd: end }) {
  const line = value.slice(lineStart(value, start), start);
  const depth = line.match(/^ *(- +)*/)[0].length + (/^[^#]*:( +[>|][-+]?)? *$/.test(line) ? 2 : 0);
  const isLast = !/^[^\n]*\S/.test(value.slice(end));
  return { start, end, text: `\n${" ".repeat(depth)}${isLast && OPENS_STEPS.test(line) ? "- " : ""}` };
}

/** In a line's indentation, Backspace goes out by a whole level. Anywhere else there is no edit. */
export function backspaced({ value, selectionStart: start, selectionEnd: end }) {
  const line = value.slice(lineStart(value, start), start);
  return start === end && /^( {2})+$/.test(line) ? { start: start - 2, end, text: "" } : null;
}

/** Moves each selected line a level in, or with a `step` of -1, out. */
export function indented({ value, selectionStart, selectionEnd }, step) {
  const start = lineStart(value, selectionStart);
  const last = selectionEnd > selectionStart && value[selectionEnd - 1] === "\n" ? selectionEnd - 1 : selectionEnd;
  const end = `${value}\n`.indexOf("\n", last);
  const lines = value.slice(start, end).split("\n");
  const moved = lines.map((line) =>
    step < 0 ? line.replace(/^ {1,2}/, "") : line || lines.length === 1 ? `  ${line}` : line,
  );
  const text = moved.join("\n");
  const selection = [selectionStart + moved[0].length - lines[0].length, selectionEnd + text.length - (end - start)];
  return { start, end, text, selection: selection.map((at) => Math.max(start, at)) };
}
