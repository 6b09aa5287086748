// The ways from the Play view into a draft.

import { actionButton, button, errorText, row } from "../parts/controls.js";
import { capital } from "../parts/words.js";
import { failureAt } from "../state/actions.js";
import { LINKED } from "../state/choice.js";
import { chooseDraft } from "../state/drafts.js";
import { isSame } from "../state/inputs.js";
import { draftIn } from "../state/rulesets.js";
import { writeChange } from "./changes.js";
import { openReading } from "./reading.js";

const toWrite = () => void (location.hash = "#write");

/** Opens the draft that is being played, if there is one; and otherwise gives the served ruleset. */
function opened({ ruleset }) {
  const draft = draftIn(ruleset);
  return draft ? void chooseDraft(draft.key) : ruleset;
}

export function keepAsExample({ request, result }, choice) {
  const [part, name] = request.subject.split("/");
  const change = {
    action: "keep_example",
    part,
    name,
    inputs: request.inputs ?? {},
    options: request.options ?? {},
    answers: result.answers,
    dice: result.dice,
  };
  const keep = () => writeChange("keep", change, opened(choice), toWrite);
  return (
    choice.ruleset !== LINKED &&
    isSame(request.rules, choice.rules) && [row(actionButton("Keep as an example", keep)), errorText(failureAt("keep"))]
  );
}

export function readLink(choice) {
  const read = () => (toWrite(), openReading({ rules: opened(choice) ?? "", part: capital(choice.subject) }));
  return choice.ruleset !== LINKED && choice.procedure && row(button("Read or change this rule", read, "plain"));
}
