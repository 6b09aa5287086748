import { h } from "../dom.js";
import { keepAsExample, readLink } from "../editing/from-play.js";
import { actionButton, button, card, errorText, form, notice, quiet, row } from "../parts/controls.js";
import { explanation, working } from "../parts/explanation.js";
import { picker } from "../parts/picker.js";
import { pause, tiles } from "../parts/run.js";
import { copyButton } from "../parts/share.js";
import { failureAt } from "../state/actions.js";
import { currentChoice } from "../state/choice.js";
import { isSame } from "../state/inputs.js";
import {
  cancelRun,
  closeLinkedRun,
  currentRun,
  isOfSameProcedure,
  linkedRun,
  linkTo,
  replay,
  resumeRun,
  startRun,
} from "../state/play.js";
import { nameOfChoice } from "../state/rulesets.js";
import { isPaused } from "../state/runs.js";

export function playView(linked) {
  if (linked) {
    history.replaceState(null, "", "#play");
    replay(linked);
  }
  const choice = currentChoice();
  const roll = (event) => startRun(event.submitter?.value === "own" ? { dice: [] } : {});
  const off = !choice.request;
  const buttons = h(
    "div.row.pinned",
    {},
    actionButton("Roll", null, "main", { off }),
    actionButton("Enter my dice", null, "", { off, value: "own" }),
  );
  const result = h(
    "section.card",
    { "aria-label": "Result", "aria-live": "polite", "data-outcome": "play" },
    outcome(choice, currentRun(), failureAt("play")),
  );
  return h("div.split", {}, card("Form", form(roll, picker(choice), buttons), readLink(choice)), result);
}

function outcome(choice, run, failure) {
  const { described, procedure, request } = choice;
  const linked = isPaused(run) && linkedRun();
  if (linked)
    return h(
      "div.stack",
      {},
      notice(
        "This is the linked run. One of your own is still waiting for you.",
        button("Back to mine", closeLinkedRun),
      ),
      explanation(linked),
      tiles(linked.outputs),
    );
  if (isPaused(run) && described) {
    const context = { described, form: "play", names: Object.keys(run.result.characters ?? {}) };
    const waiting = { resume: resumeRun, cancel: cancelRun, failure, context };
    return [pause(run, waiting), explanation(run.result)];
  }
  if (failure || !procedure) return errorText(failure);
  const isOwn = isOfSameProcedure(run?.request, request);
  if (!isOwn && !isOfSameProcedure(run?.beside, request))
    return quiet("Fill in the form and roll. What happens appears here.");
  const { result } = run;
  const isEmpty = !result.explanation.length && !Object.keys(result.outputs).length;
  return h(
    "div.stack",
    {},
    run.remark && notice(run.remark),
    isOwn
      ? !isSame(run.request, request) && notice("The form or its rules have changed since this was rolled.")
      : notice(`This is the run that was waiting, under ${nameOfChoice(result.ruleset.id)}.`),
    isEmpty && h("p", {}, "Nothing happened."),
    explanation(result),
    tiles(result.outputs, isOwn ? (procedure.outputs ?? procedure.columns) : {}),
    working(result),
    row(linkRow(linkTo(run))),
    keepAsExample(run, choice),
  );
}

const linkRow = (href) => [h("a.target", { href }, "Link to this run"), copyButton(new URL(href, location.href).href)];
