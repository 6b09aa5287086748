// What a paused run needs, and what a finished one gave.

import { h } from "../dom.js";
import { givenValues } from "../state/inputs.js";
import { facesFrom } from "../state/runs.js";
import { typed } from "../state/store.js";
import { actionButton, errorText, form, labelled, notice, row, textBox } from "./controls.js";
import { fieldsForm } from "./forms.js";
import { capital, labelOf, shown } from "./words.js";

/** `resume` takes a function that gives what was entered. `context` is a form's. `advice` stands under a question. */
export function pause({ result, remark }, { resume, cancel, failure, context, advice }) {
  const { needs } = result;
  // What was typed for one pause is never offered for the next.
  const stamp = JSON.stringify([needs.text, result.dice, result.answers, result.seed]);
  const box = typed(`${context.form} pause`);
  const entry = {
    values: box.values.stamp === stamp ? box.values.entry : undefined,
    change: (entry) => box.change({ stamp, entry }),
  };
  const cancelling = actionButton("Cancel", () => cancel(box.clear));
  const asked =
    needs.kind === "dice"
      ? diceNeeded(needs, entry, resume, cancelling)
      : answerNeeded(needs, entry, resume, cancelling, context);
  return h(
    "div.needs.stack",
    { key: needs.kind, role: "group", "aria-label": "Waiting for you" },
    asked,
    errorText(failure) || (remark && notice(remark)),
    needs.kind === "answer" && advice,
  );
}

function diceNeeded(needs, entry, resume, cancelling) {
  const enter = () => resume(() => ({ faces: facesFrom(entry.values ?? "", needs) }), { isTyped: true });
  const input = textBox(entry.values, entry.change, {
    required: true,
    inputMode: needs.count > 1 || needs.min < 0 ? "text" : "numeric",
  });
  const rest = () => resume(() => ({ seed: Math.floor(Math.random() * 2 ** 40) }));
  return form(
    enter,
    h("div.entry", {}, labelled(capital(needs.text), input), h("button.main", {}, "Enter")),
    needs.count > 1 && h("small", {}, "One number for each die, with spaces between."),
    row(actionButton("Roll the rest for me", rest), cancelling),
  );
}

function answerNeeded(needs, entry, resume, cancelling, context) {
  const answer = (value) => resume(() => ({ answer: value }));
  const prompt = h("p", {}, h("strong", {}, needs.text));
  const choices = needs.choices ?? (needs.type === "boolean" && [true, false]);
  if (choices && choices.length <= 8) {
    const text = (each) => (needs.type === "character" && each !== null ? each : capital(shown(each)));
    return [
      prompt,
      row(
        choices.map((each) => actionButton(text(each), () => answer(each), each === needs.default ? "main" : "")),
        cancelling,
      ),
    ];
  }
  const fields = {
    answer: { ...needs, ...(choices && needs.type !== "character" && { one_of: choices }), required: true },
  };
  const place = needs.type === "character" ? { ...context, names: choices } : context;
  const values = entry.values ?? { answer: needs.default ?? undefined };
  return form(
    () => answer(givenValues(fields, values, place).answer),
    prompt,
    fieldsForm(fields, values, entry.change, place),
    row(actionButton("Answer", null, "main"), cancelling),
  );
}

/** `fields` gives the values their labels. */
export function tiles(values, fields = {}) {
  const tile = ([name, value]) =>
    h(
      "div",
      {},
      h("dt", {}, labelOf(name, fields[name])),
      h(shown(value).length > 24 ? "dd.long" : "dd", {}, shown(value)),
    );
  return Object.keys(values).length > 0 && h("dl.outputs", {}, Object.entries(values).map(tile));
}
