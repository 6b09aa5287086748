// The list of what fits at the cursor. The server is asked once for a word, and the list then narrows as it is typed.

import { el, fill, h } from "../dom.js";
import { request } from "../state/api.js";
import { offsetOf, positionOf } from "./positions.js";

const LETTERS = /^[\p{L}\p{N}_]*$/u;
const INVITES = /([\p{L}_][\p{L}\p{N}_]*-?|[.{(]|(:|-|==|!=|\bin) )$/u;
const PAUSE = 120;
const MOST = 80;

export function completer(text, caretBox, replace) {
  const element = el("ul.suggestions", {
    id: "suggestions",
    role: "listbox",
    "aria-label": "Suggestions",
    hidden: true,
    onmousedown: (event) => event.preventDefault(),
  });
  let asked = null; // {before, after, word, items}: the text round the word, as it was when the server was asked
  let [shown, active, stop] = [[], -1, () => {}];

  /** What now stands for the word, or null if the cursor has left it or the text round it has changed. */
  function word() {
    const { value, selectionStart: at } = text;
    if (!asked || !value.startsWith(asked.before) || !value.endsWith(asked.after)) return null;
    const [start, end] = [asked.before.length, value.length - asked.after.length];
    const whole = value.slice(start, end);
    const isSame = LETTERS.test(whole.startsWith(asked.word) ? whole.slice(asked.word.length) : whole);
    return isSame && start <= at && at <= end
      ? { start, end, whole, typed: value.slice(start, at).toLowerCase() }
      : null;
  }

  function close() {
    stop();
    asked = null;
    draw();
  }

  function open(delay = 0) {
    close();
    const controller = new AbortController();
    const timer = setTimeout(async () => {
      const source = text.value;
      const body = { source, position: positionOf(source, text.selectionStart), include: ["completions"] };
      // A server that does not answer is reported under Problems.
      const reply = await request("v1/drafts/assist", body, controller.signal).catch(() => null);
      if (!reply || controller.signal.aborted) return;
      const [start, end] = [reply.completions.range.start, reply.completions.range.end].map((each) =>
        offsetOf(source, each),
      );
      asked = {
        before: source.slice(0, start),
        after: source.slice(end),
        word: source.slice(start, end),
        items: reply.completions.items,
        isWanted: !delay,
      };
      draw();
    }, delay);
    stop = () => (clearTimeout(timer), controller.abort());
  }

  function draw(chosen) {
    const at = word();
    const holding = at ? asked.items.filter(({ label }) => label.toLowerCase().includes(at.typed)) : [];
    const rank = ({ label }) => (label === at.whole ? 0 : label.toLowerCase().startsWith(at.typed) ? 1 : 2);
    shown = holding.sort((a, b) => rank(a) - rank(b)).slice(0, MOST);
    if (!asked?.isWanted && shown.length === 1 && shown[0].text === at.whole) shown = [];
    // Enter goes on starting a new line, unless a word is half typed or one has been picked with the arrows.
    active = chosen ?? (shown.length && at.typed && rank(shown[0]) < 2 && shown[0].text !== at.whole ? 0 : -1);
    const isEmpty = at && asked.isWanted && !shown.length;
    fill(element, shown.map(option), isEmpty && h("li.quiet", {}, "Nothing to suggest here."));
    element.hidden = !shown.length && !isEmpty;
    text.setAttribute("aria-controls", element.id);
    if (active < 0) text.removeAttribute("aria-activedescendant");
    else text.setAttribute("aria-activedescendant", `suggestion-${active}`);
    if (!element.hidden) place(at.start);
  }

  function option(item, at) {
    const about = [item.detail, item.description].filter(Boolean).join(" · ");
    const properties = {
      id: `suggestion-${at}`,
      role: "option",
      "aria-selected": String(at === active),
      "aria-label": item.label,
      "aria-description": about,
      onclick: () => accept(item),
    };
    return h("li", properties, h(`code.is-${item.kind}`, {}, item.label), h("small", {}, about));
  }

  /** Under the cursor's line; or over it, where a phone's keyboard leaves no room. */
  function place(offset) {
    const [caret, frame] = [caretBox(offset), element.parentElement.getBoundingClientRect()];
    const [over, under] = [
      caret.top - visualViewport.offsetTop,
      visualViewport.offsetTop + visualViewport.height - caret.bottom,
    ];
    const isOver = under < 180 && over > under;
    element.style.maxHeight = `${Math.min(290, (isOver ? over : under) - 8)}px`;
    element.style.left = `${Math.max(0, Math.min(caret.left - frame.left - 8, frame.width - element.offsetWidth))}px`;
    element.style.top = `${(isOver ? caret.top - element.offsetHeight : caret.bottom) - frame.top}px`;
    if (active < 0) element.scrollTop = 0;
    else element.children[active].scrollIntoView({ block: "nearest" });
  }

  function accept(item) {
    const { start, end } = word();
    close();
    replace({ start, end, text: item.text + (item.next_line && `\n${item.next_line}`) });
    if (item.text !== item.label) open(PAUSE);
  }

  text.addEventListener("blur", close);
  text.addEventListener("pointerdown", close);
  text.addEventListener("scroll", () => element.hidden || draw(active));
  return {
    element,
    open,
    close,
    /** After each input. */
    follow({ inputType = "", data }) {
      const isTyping = /^insert(Composition)?Text/.test(inputType) && !data?.includes("\n");
      if (word()) draw();
      else if (isTyping && INVITES.test(text.value.slice(Math.max(0, text.selectionStart - 40), text.selectionStart)))
        open(PAUSE);
      else close();
    },
    /** Whether the list has used this key. */
    takes({ key, shiftKey }) {
      const step = { ArrowDown: 1, ArrowUp: -1 }[key];
      if (shown.length && step)
        draw(active < 0 && step < 0 ? shown.length - 1 : (active + step + shown.length) % shown.length);
      else if (shown[active] && (key === "Enter" || (key === "Tab" && !shiftKey))) accept(shown[active]);
      else return /^(Escape|Arrow|Home|End|Page)/.test(key) && void close();
      return true;
    },
  };
}
