// @ts-check
// A prepared fight to and from the file that `rulewright fight` runs. The server reads and writes the YAML.

import { request } from "./api.js";
import { draftAt, headerOf } from "./drafts.js";
import { tidied } from "./fights.js";
import { isRecord } from "./inputs.js";
import { addPlan } from "./plans.js";
import { draftsCalled, partsOf, servedAs } from "./rulesets.js";

/** @import { Fight, Plan, Sides } from "./shapes.js" */

/**
 * What is not bundled is named as a file beside the fight's.
 * @param {string} part
 */
function writtenAs(part) {
  const draft = draftAt(part);
  return servedAs(part)?.bundled ? part : `${draft ? headerOf(draft.source, "id") || "rules" : part}.yaml`;
}

/** @param {string} written */
function partNamed(written) {
  const id = written.trim().replace(/^.*[/\\]|\.(ya?ml|json)$/gi, "");
  const served = servedAs(id);
  const drafts = served?.bundled && id === written.trim() ? [] : draftsCalled(id);
  if (drafts.length > 1)
    throw new Error(
      `This fight needs the ruleset “${id}”, and several drafts have that id. In Write, give the others ids of their own.`,
    );
  if (!drafts.length && !served)
    throw new Error(`This fight needs the ruleset “${written}”, which is not here. Open that file in Write first.`);
  return drafts[0]?.key ?? id;
}

/**
 * @param {Plan} plan
 * @returns {Promise<string>}
 */
export async function fightFile({ choice, fight }) {
  const ruleset = partsOf(choice).map(writtenAs);
  return (await request("v1/fights/write", { ruleset, fight: tidied(fight) })).text;
}

/**
 * A file may leave a side or a sheet blank.
 * @param {Sides} sides
 * @returns {Sides}
 */
function editable(sides) {
  /** @type {(value: any, each: (part: any) => any) => Sides} */
  const mapped = (value, each) => {
    if (value && !isRecord(value))
      throw new Error(`The page cannot show “${value}”. Write each character as NAME: {like: ...}.`);
    return Object.fromEntries(Object.entries(value || {}).map(([name, part]) => [name, each(part)]));
  };
  return mapped(sides, (members) => mapped(members, (sheet) => mapped(sheet, (value) => value)));
}

/** @type {(fight: Fight) => Fight} */
export const editableFight = ({ sides, day, options }) => ({
  ...(isRecord(options) && { options }),
  sides: editable(sides),
  ...(day && {
    day: day.map((stage) =>
      isRecord(stage) && "sides" in stage ? { ...stage, sides: editable(stage.sides ?? {}) } : stage,
    ),
  }),
});

/**
 * Adds it to those that are kept, and opens it.
 * @param {{text: string} | {sample: string}} from
 * @param {string} name
 */
export async function openFight(from, name) {
  const { ruleset, fight } = await request("v1/fights/read", from);
  addPlan({
    name,
    choice: [ruleset].flat().join("+").split("+").map(partNamed).join("+"),
    fight: editableFight(fight),
  });
}
