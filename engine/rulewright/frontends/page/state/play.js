// The run in the Play view. It is stored, so a question and the dice so far outlast a reload:
//   request, result
//   entered  the dice that were typed, each with its roll
//   remark   what a change to the form did to those dice
//   beside   the system and procedure that the form showed when the run last moved

import { perform } from "./actions.js";
import { ask, describe } from "./api.js";
import { chooseLinked, currentChoice, storedChoice } from "./choice.js";
import { isSame } from "./inputs.js";
import { isHere, rememberDescribed } from "./rulesets.js";
import { isPaused, keepable, replayed, soFar, withEntry } from "./runs.js";
import { get, remove, set, tab } from "./store.js";

const PLAY = "rulewright.play";

export const currentRun = () => get(PLAY);
export const isOfSameProcedure = (a, b) => Boolean(a) && a.system === b.system && a.subject === b.subject;

const about = () => [currentRun(), storedChoice().ruleset, storedChoice().subject];
const send = ({ rules, subject, inputs, options }, progress) =>
  ask(rules, subject, "run", { inputs, options, ...progress });

function keep({ result, ...run }, before) {
  if (!isSame(currentRun(), before))
    throw new Error("This run was changed in another tab, so that press was not counted.");
  const { system, subject } = currentChoice().request ?? {};
  set(PLAY, { ...run, result: keepable(result), beside: { system, subject } });
}

export function startRun(progress) {
  const work = async () => {
    const [{ request }, before] = [currentChoice(), currentRun()];
    closeLinkedRun();
    if (isPaused(before))
      throw new Error("This run is waiting for you. Answer it, or cancel it, before you roll again.");
    keep({ request, result: await send(request, progress) }, before);
  };
  perform("play", work, { about });
}

function unfit(error) {
  if (error.code === "offline") throw error;
  throw new Error(
    `The form has changed, and this run no longer fits it. Change it back, or cancel the run. (${error.message})`,
  );
}

/** `entry` gives what was entered. The run goes on by the form as it now is. */
export function resumeRun(entry, how) {
  const work = async () => {
    const [before, added, now] = [currentRun(), entry(), currentChoice().request];
    const request = isOfSameProcedure(now, before.request) ? now : before.request;
    const run = isSame(request, before.request)
      ? { ...before, isAsBefore: true, remark: "" }
      : await replayed(before, (progress) => send(request, progress).catch(unfit));
    const remark = run.remark && `The form has changed. ${run.remark}`;
    if (!run.isAsBefore) return keep({ request, result: run.result, entered: run.entered, remark }, before);
    const { progress, entered } = withEntry(run, added);
    keep({ request, result: await send(request, progress), entered, remark }, before);
  };
  return perform("play", work, { ...how, about });
}

export const cancelRun = (afterwards) => perform("play", () => (remove(PLAY), afterwards()));

export const linkTo = ({ request: { rules, subject, inputs, options }, result }) =>
  `#play/${encodeURIComponent(JSON.stringify({ ...rules, subject, inputs, options, ...soFar(result) }))}`;

/** The result of a link that was opened while a run was waiting. It is shown in this tab alone, and replaces nothing. */
export const linkedRun = () => tab.get("linked run");
export const closeLinkedRun = () => tab.set("linked run", null);

export function replay(link) {
  const work = async () => {
    const run = readLink(link);
    const rules = typeof run.source === "string" ? { source: run.source } : { ruleset: run.ruleset };
    if (!rules.source && !isHere(run.ruleset))
      throw new Error(`This link needs the ruleset “${run.ruleset}”, which is not here.`);
    const described = await describe(rules);
    const request = { rules, system: described.system, subject: run.subject, inputs: run.inputs, options: run.options };
    const result = await send(request, soFar(run));
    if (isPaused(currentRun())) return tab.set("linked run", result);
    // The form is drawn whole at once, or it would push the run out of view when it came.
    rememberDescribed(chooseLinked(run), rules, described);
    keep({ request, result }, currentRun());
  };
  perform("play", work, { isTyped: true, about });
}

function readLink(link) {
  try {
    const run = JSON.parse(decodeURIComponent(link));
    return { ...run, subject: run.subject.trim() };
  } catch {
    throw new Error("This link has been cut short or changed, so it cannot be replayed.");
  }
}
