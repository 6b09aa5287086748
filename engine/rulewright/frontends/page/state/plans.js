// @ts-check
// The fights that are being prepared in this browser, and the parties that are kept for them.

import { isSame } from "./inputs.js";
import { firstRuleset, kitOf } from "./rulesets.js";
import { get, keys, newId, remove, set, tab } from "./store.js";

/** @import { Fight, Members, Plan } from "./shapes.js" */

const PLAN = "rulewright.fight.";
const PARTY = "rulewright.party.";
const PREPARING = "rulewright.preparing";

/** @param {string} prefix */
const storedUnder = (prefix) => keys(prefix).map((key) => ({ ...get(key), key }));

/** @returns {Plan[]} */
export const plans = () => storedUnder(PLAN).filter(({ fight }) => fight?.sides);

/** @param {string} choice */
export const blankPlan = (choice) => ({ name: "A new fight", choice, fight: { sides: { party: {}, foes: {} } } });

/**
 * Every tab has the same one open. The first is stored only once it has been changed.
 * @returns {Plan}
 */
export function openPlan() {
  const all = plans();
  const chosen = all.find(({ key }) => key === get(PREPARING)?.key) ?? all.at(-1);
  return chosen ?? { ...blankPlan(kitOf(firstRuleset()) ?? firstRuleset()), key: `${PLAN}0` };
}

/** @param {string} key */
export function choosePlan(key) {
  set(PREPARING, { key });
  tab.clear("prepare ");
}

/** @param {Omit<Plan, "key">} plan */
export function addPlan(plan) {
  const key = PLAN + newId();
  set(key, {
    ...plan,
    name: unused(
      plan.name,
      plans().map(({ name }) => name),
    ),
  });
  choosePlan(key);
}

/** @param {Plan} plan */
export const deletePlan = ({ key }) => (remove(key), tab.clear("prepare "));

/**
 * @param {Plan} plan
 * @param {Partial<Plan>} parts
 */
export function changePlan({ key, name, choice, fight }, parts) {
  set(key, { name, choice, fight, ...parts });
}

/**
 * @param {Plan} plan
 * @param {Fight} fight
 * @param {string} [what] For a change that is worth a notice, which offers to undo it.
 */
export function changeFight(plan, fight, what) {
  changePlan(plan, { fight });
  tab.set("prepare edit", what && { what, before: plan.fight, after: fight });
}

/**
 * The last such change, while nothing has been done since.
 * @param {Plan} plan
 * @returns {{what: string, before: Fight} | null}
 */
export const lastEdit = ({ fight }) => (isSame(tab.get("prepare edit")?.after, fight) ? tab.get("prepare edit") : null);

/**
 * `name`, or if that is taken in any letter case, the same with a number.
 * @param {string} name
 * @param {string[]} taken
 */
export function unused(name, taken) {
  const folded = taken.map((each) => each.toLowerCase());
  // In brackets, since copies are numbered without them.
  const numbered = (/** @type {number} */ number) => (number === 1 ? name : `${name} (${number})`);
  let number = 1;
  while (folded.includes(numbered(number).toLowerCase())) number++;
  return numbered(number);
}

/**
 * @param {string} system
 * @returns {{key: string, name: string, members: Members}[]}
 */
export const partiesFor = (system) => storedUnder(PARTY).filter((each) => each.system === system && each.members);

/**
 * It takes the place of one with the same name.
 * @param {string} name
 * @param {string} system
 * @param {Members} members
 */
export function keepParty(name, system, members) {
  const same = partiesFor(system).find((each) => each.name === name);
  set(same?.key ?? PARTY + newId(), { name, system, members });
}

export const forgetParty = remove;
