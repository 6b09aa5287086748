import { h } from "../dom.js";
import { keepAsExample, readLink } from "../editing/from-play.js";
import { actionButton, button, card, errorText, form, notice, quiet, row } from "../parts/controls.js";
import { explanation, working } from "../parts/explanation.js";
import { picker } from "../parts/picker.js";
import { pause, tiles } from "../parts/run.js";
import { failureAt } from "../state/actions.js";
import { currentChoice } from "../state/choice.js";
import { isSame } from "../state/inputs.js";
import { cancelRun, currentRun, isOfSameProcedure, linkTo, replay, resumeRun, startRun } from "../state/play.js";
import { isPaused } from "../state/runs.js";
import { tab } from "../state/store.js";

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
  const { described, procedure } = choice;
  if (isPaused(run) && described) {
    const context = { described, form: "play", names: Object.keys(run.result.characters ?? {}) };
    return [pause(run.result, { resume: resumeRun, cancel: cancelRun, failure, context }), explanation(run.result)];
  }
  if (failure || !procedure) return errorText(failure);
  if (!run || !isOfSameProcedure(choice.request, run.request))
    return quiet("Fill in the form and roll. What happens appears here.");
  const { result } = run;
  return h(
    "div.stack",
    {},
    !isSame(run.request, choice.request) && notice("The form or its rules have changed since this was rolled."),
    explanation(result),
    tiles(result.outputs, procedure.outputs ?? procedure.columns),
    working(result),
    row(linkRow(linkTo(run))),
    keepAsExample(run, choice),
  );
}

function linkRow(href) {
  const copy = () =>
    navigator.clipboard.writeText(new URL(href, location.href).href).then(() => tab.set("copied", href));
  return [
    h("a.target", { href }, "Link to this run"),
    navigator.clipboard && button(tab.get("copied") === href ? "Copied" : "Copy", copy),
  ];
}
