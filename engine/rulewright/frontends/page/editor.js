// The rules editor: a real text area, so that every keyboard and screen reader works, over a coloured copy of its text.

import { el, h } from "./dom.js";
import { completer } from "./editing/completer.js";
import { history } from "./editing/history.js";
import { backspaced, indented, newLine } from "./editing/indentation.js";
import { inspector } from "./editing/inspector.js";
import { painter } from "./editing/painter.js";
import { followed, offsetOf } from "./editing/positions.js";

/** `more` holds buttons to stand beside its own. */
export function editor(onedit, more = []) {
  const text = el("textarea", {
    spellcheck: false,
    wrap: "off",
    autocapitalize: "off",
    autocomplete: "off",
    "aria-label": "Your rules, as YAML",
    "aria-autocomplete": "list",
  });
  const paint = painter(text);
  const past = history(text);
  const suggestions = completer(text, paint.caretBox, replace);
  const about = inspector(text, { problems: paint.problems, applyFix, goTo });

  function changed(kind) {
    past.record(kind);
    paint.draw();
    about.update();
    onedit(text.value);
  }

  /** `edit` is {start, end, text}, with the `selection` to leave if that is not the end of the new text. */
  function replace({ start, end, text: words, selection }) {
    text.focus({ preventScroll: true });
    past.noteSelection();
    text.setRangeText(words, start, end, "end");
    if (selection) text.setSelectionRange(...selection);
    changed();
    paint.reveal();
  }

  function applyFix({ range, text: words }) {
    replace({ start: offsetOf(text.value, range.start), end: offsetOf(text.value, range.end), text: words });
  }

  function travel(step) {
    text.focus({ preventScroll: true });
    suggestions.close();
    if (!past.travel(step)) return;
    paint.draw();
    paint.reveal();
    onedit(text.value);
  }

  function goTo({ line, column, end }) {
    const at = offsetOf(text.value, { line, column });
    text.focus({ preventScroll: true });
    text.setSelectionRange(at, end ? offsetOf(text.value, end) : at);
    paint.reveal(5);
    // What was just written is read from the start of its line.
    if (end) text.scrollLeft = 0;
    element.scrollIntoView({ block: "nearest" });
    if (text.value.endsWith("- ", at)) suggestions.open();
  }

  const indent = (step) => replace(indented(text, step));
  const suggest = () => (text.focus({ preventScroll: true }), suggestions.open());

  // Tab is left alone, so that the keyboard can always leave the editor.
  text.onkeydown = (event) => {
    if (event.isComposing) return;
    const shortcuts = {
      z: () => travel(event.shiftKey ? 1 : -1),
      y: () => travel(1),
      "]": () => indent(1),
      "[": () => indent(-1),
      " ": suggest,
      ".": about.fix,
    };
    // AltGr, which many keyboards need for brackets, is reported as Ctrl and Alt together.
    const action = (event.ctrlKey || event.metaKey) && !event.altKey && shortcuts[event.key.toLowerCase()];
    if (action) action();
    if (action || suggestions.takes(event)) event.preventDefault();
  };
  // A phone's keyboard names no keys, but does say what it is about to do.
  text.onbeforeinput = (event) => {
    past.noteSelection();
    const step = { historyUndo: -1, historyRedo: 1 }[event.inputType];
    const edit = { insertLineBreak: newLine, deleteContentBackward: backspaced }[event.inputType]?.(text);
    if (!event.cancelable || !(step || edit)) return;
    event.preventDefault();
    suggestions.close();
    if (step) travel(step);
    else replace(edit);
  };
  text.oninput = (event) => (changed(event.inputType), suggestions.follow(event));

  // Pressing a tool leaves the focus, and a phone's keyboard, where they are.
  const tool = (sign, title, onclick) =>
    h(
      "button",
      { type: "button", "aria-label": title, title, onclick, onmousedown: (event) => event.preventDefault() },
      sign,
    );
  const tools = h(
    "div.tools",
    { role: "group", "aria-label": "Editing tools" },
    tool("Suggest", "Suggest what fits here (Ctrl+Space)", suggest),
    tool("⇤", "Indent less (Ctrl+[)", () => indent(-1)),
    tool("⇥", "Indent more (Ctrl+])", () => indent(1)),
    tool("↶", "Undo typing (Ctrl+Z)", () => travel(-1)),
    tool("↷", "Redo typing (Ctrl+Y)", () => travel(1)),
    more,
  );
  const element = el(
    "div.writing",
    {},
    tools,
    h("div.editor", {}, paint.gutter, h("div.layers", {}, paint.copy, text)),
    suggestions.element,
    about.element,
  );

  return {
    element,
    /** For text that was not typed here. In the same draft the cursor stays by its words, and the change can be undone. */
    show(source, { isSameDraft = false } = {}) {
      const { selectionStart, selectionEnd, scrollTop, value } = text;
      const selection = [selectionStart, selectionEnd].map((at) => (isSameDraft ? followed(at, value, source) : 0));
      text.value = source;
      text.setSelectionRange(...selection);
      text.scrollTop = isSameDraft ? scrollTop : 0;
      if (isSameDraft) past.record();
      else past.clear();
      suggestions.close();
      paint.draw();
      about.update();
    },
    /** `source` is the text in which the problems were found. */
    mark(problems, source) {
      paint.mark(problems, source);
      about.update();
    },
    goTo,
    applyFix,
  };
}
