// The ruleset, procedure and inputs that Play and Odds share.

import { givenValues, startingInputs } from "./inputs.js";
import { describeQuery, firstRuleset, isHere, isRival, mainSubject, rulesOf, subjectOf, systemOf } from "./rulesets.js";
import { change, get, set } from "./store.js";

const CHOICE = "rulewright.choice";
/** The choice of a draft that came in a link, and is not among this browser's own. */
export const LINKED = "linked";

export const storedChoice = () => get(CHOICE) ?? {};
export const changeChoice = (parts) => change(CHOICE, { ...settled(), ...parts });

/** The choice as it is stored, or the first ruleset if that one has gone. */
function settled() {
  const saved = storedChoice();
  const isUsable = saved.ruleset === LINKED ? typeof saved.linked === "string" : isHere(saved.ruleset);
  return isUsable ? saved : { ruleset: firstRuleset(), others: saved.others };
}

/** The choice, with its `rules`; once they are `described`, with its `procedure` and the `request` that its form makes. */
export function currentChoice() {
  const saved = settled();
  const rules = saved.ruleset === LINKED ? { source: saved.linked } : rulesOf(saved.ruleset);
  const { data: described, error, loading } = describeQuery(saved.ruleset, rules);
  const choice = {
    ...saved,
    rules,
    described,
    error,
    loading,
    hasGone: Boolean(get(CHOICE)?.ruleset) && get(CHOICE).ruleset !== saved.ruleset,
  };
  if (!described) return choice;
  const isKept = !saved.subject || subjectOf(described, saved.subject);
  const subject = (isKept && saved.subject) || mainSubject(described);
  if (!subject) return choice;
  const procedure = subjectOf(described, subject);
  const inputs =
    (isKept && saved.inputs) || saved.others?.[formName(saved.ruleset, subject)] || startingInputs(procedure);
  const request = {
    rules,
    system: described.system,
    subject,
    inputs: givenValues(procedure.inputs, inputs, { described }),
    options: givenValues(described.options, saved.options, { described }),
  };
  return { ...choice, subject, procedure, inputs, request };
}

const formName = (ruleset, subject) => `${systemOf(ruleset)} ${subject}`;

/** What was typed for a procedure is there again when it is next chosen. */
const othersWith = ({ others, ruleset, subject, inputs }) =>
  subject && inputs ? { ...others, [formName(ruleset, subject)]: inputs } : others;

export function chooseSubject(subject) {
  changeChoice({ subject, inputs: null, given: "", of: "", others: othersWith(currentChoice()) });
}

/** Within one system the form stays, to try it under a house rule. Another system starts afresh. */
export function chooseRuleset(ruleset) {
  const now = currentChoice();
  const since = Date.now();
  if (systemOf(ruleset) !== systemOf(now.ruleset)) set(CHOICE, { ruleset, since, others: othersWith(now) });
  else changeChoice({ ruleset, since, against: isRival(ruleset, now.against) ? now.against : "" });
}

export function chooseLinked({ ruleset, source, subject, inputs, options }) {
  const rules = typeof source === "string" ? { ruleset: LINKED, linked: source } : { ruleset };
  set(CHOICE, { ...rules, subject, inputs, options, since: Date.now(), others: get(CHOICE)?.others });
  return rules.ruleset;
}
