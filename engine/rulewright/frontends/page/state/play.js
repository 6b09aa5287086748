// The run in the Play view: {request, result}. It is stored, so a question and the dice so far outlast a reload.

import { clearFailure, perform } from "./actions.js";
import { ask, describe } from "./api.js";
import { chooseLinked, currentChoice } from "./choice.js";
import { isSame } from "./inputs.js";
import { isHere } from "./rulesets.js";
import { isPaused, keepable, soFar } from "./runs.js";
import { get, remove, set } from "./store.js";

const PLAY = "rulewright.play";

export const currentRun = () => get(PLAY);
export const isOfSameProcedure = (a, b) => a?.system === b.system && a.subject === b.subject;

const send = ({ rules, subject, inputs, options }, progress) =>
  ask(rules, subject, "run", { inputs, options, ...progress });

async function play(request, progress, before) {
  const result = await send(request, progress);
  if (!isSame(currentRun(), before))
    throw new Error("This run was changed in another tab, so that press was not counted.");
  set(PLAY, { request, result: keepable(result) });
}

export function startRun(progress) {
  perform("play", async () => {
    const { request } = currentChoice();
    if (isPaused(currentRun()))
      throw new Error("This run is waiting for you. Answer it, or cancel it, before you roll again.");
    await play(request, progress, currentRun());
  });
}

/** `more` takes the paused result, and gives the dice, seed or answers to add. The run goes on by the form as it now is. */
export function resumeRun(more, how) {
  const work = async () => {
    const run = currentRun();
    const now = currentChoice().request;
    const request = isOfSameProcedure(now, run.request) ? now : run.request;
    if (!isSame(request, run.request)) {
      const result = await send(request, soFar(run.result)).catch((error) => {
        throw error.code === "offline"
          ? error
          : new Error(
              `The form has changed, and this run no longer fits it. Change it back, or cancel the run. (${error.message})`,
            );
      });
      if (!isSame(result.needs, run.result.needs)) {
        set(PLAY, { request, result: keepable(result) });
        throw new Error("The form has changed, and so has what this run needs. That last entry was not used.");
      }
    }
    await play(request, { ...soFar(run.result), ...more(run.result) }, run);
  };
  return perform("play", work, how);
}

export function cancelRun() {
  remove(PLAY);
  clearFailure();
}

export const linkTo = ({ request: { rules, subject, inputs, options }, result }) =>
  `#play/${encodeURIComponent(JSON.stringify({ ...rules, subject, inputs, options, ...soFar(result) }))}`;

export function replay(link) {
  perform(
    "play",
    async () => {
      const run = readLink(link);
      const rules = typeof run.source === "string" ? { source: run.source } : { ruleset: run.ruleset };
      if (!rules.source && !isHere(run.ruleset))
        throw new Error(`This link needs the ruleset “${run.ruleset}”, which is not here.`);
      const { system } = await describe(rules);
      await play(
        { rules, system, subject: run.subject, inputs: run.inputs, options: run.options },
        soFar(run),
        currentRun(),
      );
      chooseLinked(run);
    },
    { isTyped: true },
  );
}

function readLink(link) {
  try {
    const run = JSON.parse(decodeURIComponent(link));
    return { ...run, subject: run.subject.trim() };
  } catch {
    throw new Error("This link has been cut short or changed, so it cannot be replayed.");
  }
}
