// The action that is ready to run: the procedure, who does it, and to whom.

import { FORM } from "../../state/encounter.js";
import { givenValues, own, startingInputs } from "../../state/inputs.js";
import { isAboutCharacters, rolesOf } from "../../state/rulesets.js";
import { typed } from "../../state/store.js";

/** By convention, a kit's whole attack. */
const ATTACK = "use_weapon";

export const sideOf = (view, name) => view.characters[name].side ?? null;
export const isDown = ({ out, defeated }) => out || defeated;
export const areFoes = (view, a, b) => a !== b && (sideOf(view, a) === null || sideOf(view, a) !== sideOf(view, b));

/** What one character does to another is likely to be done again. Anything else is chosen for one turn only. */
const isAttack = (procedure) => rolesOf(procedure).filter((role) => procedure.inputs[role].required).length > 1;

export function usualProcedure({ procedures }) {
  const names = Object.keys(procedures).filter((name) => !procedures[name].advanced);
  return (
    names.find((name) => name === ATTACK) ??
    names.find((name) => rolesOf(procedures[name]).length) ??
    names[0] ??
    Object.keys(procedures)[0]
  );
}

/**
 * Null if the ruleset has no procedure. The attack and the target are remembered for each character, and so are
 * the details, such as a weapon, so that on their next turn one press repeats it.
 */
export function readyAttack({ view, described }) {
  const mover = view.turn ?? view.order[0];
  const plan = typed(`${FORM}plan ${mover}`);
  const latest = typed(`${FORM}latest`);
  const moment = `${view.round} ${view.turn}`;
  const planned = own(described.procedures, plan.values.procedure);
  // A friend, or someone who is down, is the target for one turn only, so that no later press strikes them by habit.
  const { aside } = plan.values;
  const wasForFriend = view.order.includes(aside?.name) && !areFoes(view, mover, aside.name);
  const isKept = planned && (plan.values.moment === moment || (isAttack(planned) && !wasForFriend));
  const name = isKept ? plan.values.procedure : usualProcedure(described);
  if (!name) return null;
  const procedure = described.procedures[name];
  const roles = rolesOf(procedure);
  const targetRole = roles.includes("target") ? "target" : roles[1];
  const actorRole = roles.find((role) => role !== targetRole && procedure.inputs[role].required);
  const details = typed(`${FORM}details ${mover} ${name}`);
  // Someone who acts out of turn does so only for that turn.
  const actor =
    latest.values.moment === moment && view.order.includes(latest.values.actor) ? latest.values.actor : mover;
  const target = targetRole && targetFor(view, actor, plan.values, moment);
  const { [actorRole]: _actor, [targetRole]: _target, ...fields } = procedure.inputs;
  const example = Object.entries(startingInputs(procedure)).filter(
    ([key]) => !isAboutCharacters(procedure.inputs[key]),
  );
  const values = { ...Object.fromEntries(example), ...details.values };
  const context = { described, names: view.order, form: `${FORM}${name}` };
  return {
    name,
    procedure,
    actor: actorRole && actor,
    target,
    fields,
    values,
    context,
    inputs: {
      ...(actorRole && { [actorRole]: actor }),
      ...(targetRole && { [targetRole]: target }),
      ...givenValues(fields, values, context),
    },
    chooseProcedure(chosen) {
      const turnsToAttack = isAttack(described.procedures[chosen]) && !isAttack(procedure);
      plan.change({ procedure: chosen, moment, ...((turnsToAttack || aside?.moment !== moment) && { aside: null }) });
    },
    chooseTarget(chosen) {
      const aim = isStandingFoe(view, actor, chosen)
        ? { target: chosen, aside: null }
        : { aside: { name: chosen, moment } };
      plan.change({ procedure: name, moment, ...aim });
    },
    chooseActor: (chosen) => latest.change({ actor: chosen, moment }),
    change: details.change,
  };
}

const isStandingFoe = (view, actor, name) => areFoes(view, actor, name) && !isDown(view.characters[name]);

/** Whoever was chosen for this turn; or the last target while they stand; or else the first foe who does. */
function targetFor(view, actor, { target, aside }, moment) {
  if (aside?.moment === moment && view.order.includes(aside.name)) return aside.name;
  const standing = view.order.filter((name) => isStandingFoe(view, actor, name));
  if (standing.includes(target)) return target;
  return standing[0] ?? view.order.find((name) => areFoes(view, actor, name)) ?? view.order[0];
}
