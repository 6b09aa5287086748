// The action that is ready to run: the procedure, who does it, and to whom.

import { FORM } from "../../state/encounter.js";
import { asList, givenValues, own, startingInputs } from "../../state/inputs.js";
import { isAboutCharacters, rolesOf } from "../../state/rulesets.js";
import { typed } from "../../state/store.js";
import { fullOf } from "./fields.js";

/** By convention, a kit's whole attack. */
const ATTACK = "use_weapon";

export const sideOf = (view, name) => view.characters[name].side ?? null;
export const isDown = ({ out, defeated }) => out || defeated;
export const areFoes = (view, a, b) => a !== b && (sideOf(view, a) === null || sideOf(view, a) !== sideOf(view, b));

export function isContested(view) {
  const standing = view.order.filter((name) => !isDown(view.characters[name]));
  return standing.some((name) => areFoes(view, standing[0], name));
}

/** It stands in the menu of procedures for the actions that a character's features give them. */
export const OWN = " own";
const SOMEONE = { type: "character", required: true };
const OWN_ACTIONS = { inputs: { attacker: SOMEONE, target: SOMEONE } };
export const hasOwnAttacks = ({ actions = [] }) => actions.some(({ targets }) => targets);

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
 * the weapon and whatever is required, so that on their next turn one press repeats it.
 */
export function readyAttack({ view, described, saved }) {
  const mover = view.turn ?? view.order[0];
  const plan = typed(`${FORM}plan ${mover}`);
  const latest = typed(`${FORM}latest`);
  const moment = `${view.round} ${view.turn}`;
  // Someone who acts out of turn does so only for that turn.
  const actor =
    latest.values.moment === moment && view.order.includes(latest.values.actor) ? latest.values.actor : mover;
  const procedures = { ...described.procedures, ...(hasOwnAttacks(view.characters[actor]) && { [OWN]: OWN_ACTIONS }) };
  const planned = own(procedures, plan.values.procedure);
  // A friend, or someone who is down, is the target for one turn only, so that no later press strikes them by habit.
  const { aside } = plan.values;
  const wasForFriend = view.order.includes(aside?.name) && !areFoes(view, mover, aside.name);
  const isKept = planned && (plan.values.moment === moment || (isAttack(planned) && !wasForFriend));
  const name = isKept ? plan.values.procedure : procedures[OWN] ? OWN : usualProcedure(described);
  if (!name) return null;
  const procedure = procedures[name];
  const roles = rolesOf(procedure);
  const targetRole = roles.includes("target") ? "target" : roles[1];
  const actorRole = roles.find((role) => role !== targetRole && procedure.inputs[role].required);
  const isFriendly = Boolean(procedure.inputs[targetRole]?.friendly);
  const target = targetRole && targetFor(view, actor, plan.values, moment, isFriendly);
  const { [actorRole]: _actor, [targetRole]: _target, ...fields } = procedure.inputs;
  const example = Object.entries(startingInputs(procedure)).filter(
    ([key]) => !isAboutCharacters(procedure.inputs[key]),
  );
  const details = detailsOf(`${actor} ${name}`, fields, view, { moment, step: saved.encounter.log.length });
  const values = { ...Object.fromEntries(example), ...details.values };
  const several = Object.keys(fields).find((key) => fields[key].of?.type === "character");
  const listed = several ? asList(values[several]) : [];
  const context = { described, names: view.order, form: `${FORM}${name}` };
  function chooseTarget(chosen) {
    const aim =
      isStandingFoe(view, actor, chosen) && !isFriendly
        ? { target: chosen, aside: null }
        : { aside: { name: chosen, moment } };
    plan.change({ procedure: name, moment, ...aim });
  }
  const toggle = (chosen) => details.change({ ...details.values, [several]: toggled(listed, chosen) });
  return {
    name,
    procedure,
    isFriendly,
    aimedAt: target ? [target] : listed,
    aim: target ? chooseTarget : several && toggle,
    mover: actor,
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
      const turnsToAttack = isAttack(procedures[chosen]) && !isAttack(procedure);
      plan.change({ procedure: chosen, moment, ...((turnsToAttack || aside?.moment !== moment) && { aside: null }) });
    },
    chooseTarget,
    chooseActor: (chosen) => latest.change({ actor: chosen, moment }),
    change: details.change,
  };
}

export const toggled = (names, name) =>
  names.includes(name) ? names.filter((each) => each !== name) : [...names, name];

/**
 * What was typed for one character's action. An extra, such as Advantage, is for the turn in which it was set.
 * Those who have fallen since the last change drop out of any list.
 */
function detailsOf(name, fields, view, now) {
  const {
    values: { " moment": moment, " step": step, ...stored },
    change,
    clear,
  } = typed(`${FORM}details ${name}`);
  const stands = (each) => view.order.includes(each) && !isDown(view.characters[each]);
  const isKept = (field) => field && (moment === now.moment || field.required || field.type === "row");
  const kept = Object.entries(stored)
    .filter(([key]) => isKept(own(fields, key)))
    .map(([key, value]) => [
      key,
      fields[key].of?.type === "character" && step !== now.step ? asList(value).filter(stands) : value,
    ]);
  return {
    values: Object.fromEntries(kept),
    change: (values) => (clear(), change({ ...values, " moment": now.moment, " step": now.step })),
  };
}

const isStandingFoe = (view, actor, name) => areFoes(view, actor, name) && !isDown(view.characters[name]);

/** The least share of their health first, and last those who are out for good. */
function neediest(view, actor) {
  const share = ({ out, health }) => (out ? Infinity : (health?.left ?? 1) / (fullOf(health) || 1));
  return view.order
    .filter((name) => !areFoes(view, actor, name))
    .sort((a, b) => share(view.characters[a]) - share(view.characters[b]))[0];
}

/** Whoever was chosen for this turn; or a friend in need; or the last target while they stand; or the first foe who does. */
function targetFor(view, actor, { target, aside }, moment, isFriendly) {
  if (aside?.moment === moment && view.order.includes(aside.name)) return aside.name;
  if (isFriendly) return neediest(view, actor);
  const standing = view.order.filter((name) => isStandingFoe(view, actor, name));
  if (standing.includes(target)) return target;
  return standing[0] ?? view.order.find((name) => areFoes(view, actor, name)) ?? view.order[0];
}
