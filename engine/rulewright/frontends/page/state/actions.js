// Whatever rolls dice or changes an encounter is an action, and only one is in flight at a time.

import { announce, tab } from "./store.js";

// A local server answers sooner than a finger lands twice, so being in flight is not enough to stop a double tap.
const DOUBLE_TAP = 450;
let isInFlight = false;
let recentPress = null;

export const isBusy = () => isInFlight || recentPress !== null;

/** The error of the last action, if it failed and was asked for at `place`. */
export const failureAt = (place) => (tab.get("failure")?.place === place ? tab.get("failure").error : null);
export const clearFailure = () => tab.set("failure", null);

/** `isTyped` is for an action that needs fresh typing each time, and so cannot be a double tap. */
export async function perform(place, work, { isTyped = false } = {}) {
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
    tab.set("failure", { place, error });
  }
  isInFlight = false;
  tab.set("finished", { place, pressed });
}
