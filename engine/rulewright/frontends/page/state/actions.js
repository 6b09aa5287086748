// Whatever rolls dice or changes an encounter is an action, and only one is in flight at a time.

import { announce, tab } from "./store.js";

// A local server answers sooner than a finger lands twice, so being in flight is not enough to stop a double tap.
const DOUBLE_TAP = 450;
let isInFlight = false;
let recentPress = null;

export const isBusy = () => isInFlight || recentPress !== null;

/** The error of the last action, if it failed and was asked for at `place`, and nothing has moved on since. */
export function failureAt(place) {
  const failure = tab.get("failure");
  return failure?.place === place && failure.stood === JSON.stringify(failure.about()) ? failure.error : null;
}
export const clearFailure = () => tab.set("failure", null);

/**
 * `isTyped` is for an action that needs fresh typing each time, and so cannot be a double tap.
 * `about` gives the state that it acts on. An error goes when that changes, in this tab or another.
 * @type {(place: string, work: () => unknown, how?: {isTyped?: boolean, about?: () => unknown}) => Promise<void>}
 */
export async function perform(place, work, { isTyped = false, about = () => null } = {}) {
  if (isTyped ? isInFlight : isBusy()) return;
  isInFlight = true;
  clearTimeout(recentPress);
  recentPress = setTimeout(() => ((recentPress = null), announce()), DOUBLE_TAP);
  const pressed = document.activeElement;
  announce();
  try {
    await work();
    clearFailure();
  } catch (error) {
    tab.set("failure", { place, error, about, stood: JSON.stringify(about()) });
  }
  isInFlight = false;
  tab.set("finished", { place, pressed });
}
