// What Play and the encounter share about a run that may pause.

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
