// @ts-check
// Reads and changes a fight, as a fight file has it. Nothing here is stored or sent.

import { isRecord } from "./inputs.js";
import { unused } from "./plans.js";

/** @import { Fight, Members, Place, Sides, Stage, Values } from "./shapes.js" */

/** @type {(fight: Fight, stage: number | null) => Sides} */
export const sidesAt = (fight, stage) => (stage === null ? fight.sides : (fight.day?.[stage].sides ?? {}));

/** @type {(fight: Fight, place: Place) => Members} */
export const membersAt = (fight, { stage, side }) => sidesAt(fight, stage)[side];

/** @type {(fight: Fight) => Place[]} */
export const placesIn = (fight) =>
  [null, ...(fight.day ?? []).keys()].flatMap((stage) =>
    Object.keys(sidesAt(fight, stage)).map((side) => ({ stage, side })),
  );

/**
 * Everyone whom those at a place could meet.
 * @type {(fight: Fight, place: Place) => string[]}
 */
export const namesAround = (fight, { stage }) =>
  placesIn(fight)
    .filter((other) => stage === null || other.stage === null || other.stage === stage)
    .flatMap((other) => Object.keys(membersAt(fight, other)));

/** @type {(fight: Fight, stage: number | null, sides: Sides) => Fight} */
export const withSides = (fight, stage, sides) =>
  stage === null ? { ...fight, sides } : { ...fight, day: fight.day?.with(stage, { ...fight.day[stage], sides }) };

/** @type {(fight: Fight, place: Place, members: Members) => Fight} */
export const withMembers = (fight, { stage, side }, members) =>
  withSides(fight, stage, { ...sidesAt(fight, stage), [side]: members });

/** @type {(fight: Fight, place: Place, name: string, member: Values) => Fight} */
export const withMember = (fight, place, name, member) =>
  withMembers(fight, place, { ...membersAt(fight, place), [name]: member });

/** @type {<T>(record: Record<string, T>, name: string) => Record<string, T>} */
export const without = (record, name) => Object.fromEntries(Object.entries(record).filter(([key]) => key !== name));

/** @type {<T>(record: Record<string, T>, from: string, to: string) => Record<string, T>} */
export const renamed = (record, from, to) =>
  Object.fromEntries(Object.entries(record).map(([key, value]) => [key === from ? to : key, value]));

/** @type {(fight: Fight, name: string) => string} */
export const newSideName = (fight, name) =>
  unused(
    name,
    placesIn(fight).map(({ side }) => side),
  );

/** @type {(member: Values) => number} */
export const copiesOf = ({ copies }) => Number(copies) || 1;

/**
 * A single fight becomes the day's first, and only its first side goes on to the rest.
 * @type {(fight: Fight, stage: Stage) => Fight}
 */
export function withStage(fight, stage) {
  if (fight.day) return { ...fight, day: [...fight.day, stage] };
  const [party, ...foes] = Object.entries(fight.sides);
  return { ...fight, sides: Object.fromEntries([party]), day: [{ sides: Object.fromEntries(foes) }, stage] };
}

/**
 * A day of one fight and nothing else is a single fight again.
 * @type {(fight: Fight, day: Stage[]) => Fight}
 */
export const withDay = ({ day: _day, ...fight }, day) =>
  day.length === 1 && day[0].sides ? { ...fight, sides: { ...fight.sides, ...day[0].sides } } : { ...fight, day };

/**
 * A box that has been emptied stands for no change.
 * @type {(values: Values) => Values}
 */
export const filledIn = (values) =>
  Object.fromEntries(
    Object.entries(values)
      .filter(([, value]) => value !== undefined && !(typeof value === "string" && !value.trim()))
      .map(([name, value]) => [name, isRecord(value) ? filledIn(value) : value]),
  );

/** @type {(sides: Sides) => Sides} */
const peopled = (sides) =>
  Object.fromEntries(Object.entries(sides).filter(([, members]) => Object.keys(members).length));

/**
 * What is sent and saved: no empty boxes, and no empty sides.
 * @type {(fight: Fight) => Fight}
 */
export function tidied({ options = {}, sides, day }) {
  return {
    ...(Object.keys(filledIn(options)).length > 0 && { options: filledIn(options) }),
    sides: filledIn(peopled(sides)),
    ...(day && {
      day: day.map((stage) => (stage.sides ? { ...stage, sides: filledIn(peopled(stage.sides)) } : stage)),
    }),
  };
}

/**
 * What is still to be done before it can be played, if anything.
 * @type {(fight: Fight) => string | null}
 */
export function whatIsMissing(fight) {
  const { sides, day } = tidied(fight);
  if (!day) return Object.keys(sides).length < 2 ? "Add someone to each side, and the chances appear here." : null;
  if (!Object.keys(sides).length) return "Add those who go through the day, and the chances appear here.";
  const empty = day.filter((stage) => stage.sides).findIndex((stage) => !Object.keys(stage.sides ?? {}).length);
  return empty < 0 ? null : `Add the foes of fight ${empty + 1}, and the chances appear here.`;
}
