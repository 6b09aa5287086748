// A draft's problems, and how its examples come out.

import { h } from "../../dom.js";
import { button, card, fold, queryError, quiet } from "../../parts/controls.js";
import { counted } from "../../parts/words.js";
import { request } from "../../state/api.js";
import { noteSound } from "../../state/drafts.js";
import { query } from "../../state/queries.js";

/** Its data is {problems, outline, source, isSound}: the other panels follow the text that was checked, not each keystroke. */
export function problemsQuery({ key, source }) {
  const load = async (signal) => {
    const found = await request("v1/drafts/assist", { source, include: ["problems", "outline"] }, signal);
    const isSound = found.problems.every(({ severity }) => severity !== "error");
    if (isSound) noteSound(key, source);
    return { ...found, source, isSound };
  };
  return query(`problems ${key}`, source, load, 350);
}

export const problemsPanel = ({ data, error }, editor, source) =>
  card("Problems", error ? queryError(error) : data && problemList(data.problems, editor, data.source === source));

function problemList(found, { goTo, applyFix }, isCurrent) {
  if (!found.length) return h("h2.passed", {}, "No problems");
  const item = (problem) => {
    const place = problem.file === "draft" ? `Line ${problem.line}` : `${problem.file}, line ${problem.line}`;
    const words = [
      h(`strong.${problem.severity}`, {}, `${place}: `),
      problem.message,
      "\n",
      h("small", {}, problem.hint),
    ];
    const fixes = problem.fixes.map((fix) => button(fix.title, () => applyFix(fix), "main", { disabled: !isCurrent }));
    return h(
      "li.row",
      {},
      button(words, () => goTo(problem.range.start), "problem"),
      fixes,
    );
  };
  return [h("h2", {}, counted(found.length, "problem")), h("ul.plain", {}, found.map(item))];
}

export function examplesPanel(key, source) {
  const { data, error, loading } = query(`examples ${key}`, source, (signal) => request("v1/test", { source }, signal));
  return card(
    "Examples",
    error
      ? queryError(error)
      : data && h("div.stack", { "aria-busy": String(Boolean(loading)) }, exampleList(data.examples)),
  );
}

function exampleList(outcomes) {
  const [passed, failed, changed] = ["passed", "failed", "changed"].map((status) =>
    outcomes.filter((each) => each.status === status),
  );
  const item = ({ name, status, differences }) =>
    h("li", {}, h(`strong.${status}`, {}, name), quiet(differences.join("; ")));
  return [
    h("h2", {}, outcomes.length ? `Examples: ${passed.length} passed, ${failed.length} failed` : "No examples yet"),
    failed.length > 0 && h("ul.plain", {}, failed.map(item)),
    changed.length > 0 &&
      fold("changed examples", `${changed.length} of the base's come out differently`, () =>
        h("ul.plain", {}, changed.map(item)),
      ),
  ];
}
