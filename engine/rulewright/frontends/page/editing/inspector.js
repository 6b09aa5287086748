// The line under the editor. It tells of the problem, or else of the word, at the cursor: hover, without a mouse.

import { el, fill, h } from "../dom.js";
import { button } from "../parts/controls.js";
import { request } from "../state/api.js";
import { positionOf } from "./positions.js";

const PAUSE = 500;

export function inspector(text, { problems, applyFix, goTo }) {
  const element = el("div.inspector.row", { role: "status", "aria-label": "At the cursor" });
  let [stop, asked] = [() => {}, null];
  const position = () => positionOf(text.value, text.selectionStart);
  const problemHere = () => problems().find(({ range }) => range.start.line === position().line);
  const fixes = (problem) => (problem?.source === text.value ? problem.fixes : []);

  function update() {
    const problem = problemHere();
    const body = { source: text.value, position: position(), include: ["hover", "definition"] };
    const question = JSON.stringify([body, problem]);
    if (question === asked) return;
    asked = question;
    stop();
    if (problem)
      return fill(
        element,
        h(`p.grow.${problem.severity}`, {}, problem.message),
        fixes(problem).map((fix) => button(fix.title, () => applyFix(fix))),
      );
    fill(element, h("p.grow.quiet", {}, "Put the cursor in a word to see what it is."));
    if (document.activeElement !== text) return void (asked = null);
    const controller = new AbortController();
    const timer = setTimeout(async () => {
      const reply = await request("v1/drafts/assist", body, controller.signal).catch(() => null);
      if (reply?.hover && !controller.signal.aborted) fill(element, told(reply, body.position));
    }, PAUSE);
    stop = () => (clearTimeout(timer), controller.abort());
  }

  function told({ hover, definition }, { line }) {
    const start = definition?.range.start;
    const isOwn = definition?.file === "draft";
    return [
      h(
        "p.grow",
        {},
        h("strong", {}, hover.title),
        " ",
        hover.text,
        definition && !isOwn && h("small", {}, ` From ${definition.file}, line ${start.line}.`),
      ),
      isOwn && start.line !== line && button(`Go to line ${start.line}`, () => goTo(start), "plain"),
    ];
  }

  document.addEventListener("selectionchange", () => document.activeElement === text && update());
  return { element, update, fix: () => fixes(problemHere()).slice(0, 1).forEach(applyFix) };
}
