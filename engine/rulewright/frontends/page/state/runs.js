// What Play and the encounter share about a run that may pause.

import { isSame } from "./inputs.js";
import { change, get } from "./store.js";

const SETTINGS = "rulewright.settings";
const LONGEST_KEPT = 200_000;

export const rollsOwnDice = () => get(SETTINGS)?.ownDice === true;
export const setOwnDice = (ownDice) => change(SETTINGS, { ownDice });

export const isPaused = (run) => run?.result?.status === "paused";

/** What must be sent again to reach the same pause. */
export const soFar = ({ dice, seed, answers }) => ({ dice, seed, answers });

/** A day's trace could fill the browser's storage, so a long one is dropped. The explanation stays. */
export const keepable = (result) =>
  JSON.stringify(result.trace).length > LONGEST_KEPT ? { ...result, trace: [] } : result;

const rollOf = ({ who, why, die }) => JSON.stringify([who, why, die]);

/**
 * What to send for a paused `run`, once `entry` is added: {faces}, {seed} or {answer}. Its `entered` lists each die that
 * was typed, with the roll that it was typed for.
 */
export function withEntry({ result, entered = [] }, { faces = [], seed = result.seed, answer }) {
  const { dice, answers, needs } = result;
  const answered = needs.kind === "answer" && { [needs.name]: [...(answers[needs.name] ?? []), answer] };
  return {
    progress: { dice: [...dice, ...faces], seed, answers: { ...answers, ...answered } },
    entered: [...entered, ...faces.map((face) => ({ roll: rollOf(needs), face }))],
  };
}

/** An earlier release kept the dice but not their rolls, so those can only be taken in order. */
export const withDiceInOrder = (run) =>
  run.entered || run.result.seed !== null ? run : { ...run, entered: run.result.dice.map((face) => ({ face })) };

/**
 * Plays a paused `run` again under a changed form or changed rules, which may need other dice in another order. Each
 * entered die goes only to the roll that it was entered for. `send` takes progress, and gives a result.
 * Gives {result, entered, isAsBefore, remark}, where `isAsBefore` is whether it still waits for the same thing.
 */
export async function replayed(run, send) {
  const [spare, entered] = [[...(run.entered ?? [])], []];
  const { seed, answers: given, needs } = run.result;
  const progress = { dice: [], answers: {} };
  for (;;) {
    const result = await send(progress);
    const wanted = result.needs;
    const at = wanted?.kind === "dice" ? spare.findIndex(({ roll }) => !roll || roll === rollOf(wanted)) : -1;
    const answers = (wanted?.kind === "answer" && progress.answers[wanted.name]) || [];
    if (at >= 0) {
      entered.push({ ...spare.splice(at, 1)[0], roll: rollOf(wanted) });
      progress.dice.push(entered.at(-1).face);
    } else if (wanted?.kind === "dice" && seed !== null) progress.seed = seed;
    else if (wanted?.kind === "answer" && answers.length < (given[wanted.name]?.length ?? 0))
      progress.answers[wanted.name] = given[wanted.name].slice(0, answers.length + 1);
    else {
      // A question is the same one only if it follows the same dice.
      const isAsBefore = isSame(wanted, needs) && (wanted.kind === "dice" || isSame(result.dice, run.result.dice));
      const remarks = [
        !isAsBefore && "What is needed has changed. That last entry was not used.",
        spare.length > 0 && `No roll is left for the ${spare.map(({ face }) => face).join(" and ")} that you entered.`,
      ];
      return { result: { ...result, seed }, entered, isAsBefore, remark: remarks.filter(Boolean).join(" ") };
    }
  }
}

/** The faces that were typed for a pause. Any more would be taken for the next roll's dice, so they are refused. */
export function facesFrom(text, { count, die, sides, min }) {
  const words = text.split(/[\s,;]+/).filter(Boolean);
  const odd = words.find((word) => !/^[+-]?\d+$/.test(word));
  if (odd !== undefined || !words.length)
    throw new Error(`${odd ? `“${odd}” is not a number. ` : ""}Enter what each die shows, with spaces between.`);
  if (words.length > count) {
    const extra = words.slice(count);
    throw new Error(
      `That is ${words.length} numbers, and ${count}${die} needs only ${count}. What ${extra.length > 1 ? "are" : "is"} the last ${extra.join(" and ")} for? Correct the list and enter it again.`,
    );
  }
  return words.map((word) => (Number(word) === 0 && min === 1 && [10, 100].includes(sides) ? sides : Number(word)));
}
