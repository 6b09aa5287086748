// The rulesets that can be chosen. A choice is a served id or a draft's key, and then any house rules that are
// stacked on it: "only-war-kit+fury-on-nine". It may hold one draft.

import { describe, request } from "./api.js";
import { DRAFT, draftAt, drafts, headerOf, nameOf } from "./drafts.js";
import { answered, query } from "./queries.js";

export const servedQuery = () => query("rulesets", null, (signal) => request("v1/rulesets", null, signal));
export const served = () => servedQuery().data?.rulesets ?? [];
export const servedAs = (id) => served().find((each) => each.id === id);

export const partsOf = (choice) => (servedAs(choice) ? [choice] : String(choice).split("+"));
export const isDraft = (part) => part.startsWith(DRAFT);
export const draftIn = (choice) => draftAt(partsOf(choice).find(isDraft));
export const isHere = (choice) => partsOf(choice).every((part) => servedAs(part) || draftAt(part));

const EXTENDS = /^extends:.*(?:\r?\n *- .*)*/m;
export const basesOf = (source) =>
  source
    .match(EXTENDS)?.[0]
    .replace(/^extends:|#.*|house\//g, "")
    .match(/\w[\w.-]*/g) ?? [];

/** What a request needs: {ruleset}, or {source}. A draft on a stack is sent as if it extended that stack. */
export function rulesOf(choice, source = draftIn(choice)?.source) {
  if (source === undefined) return { ruleset: choice };
  const under = partsOf(choice).filter((part) => !isDraft(part));
  if (!under.length) return { source };
  const own = basesOf(source).filter((id) => id !== systemOf(under[0]));
  return { source: source.replace(EXTENDS, `extends: [${[...new Set([...under, ...own])].join(", ")}]`) };
}

/** The choice whose rules are this text: a draft, alone or on a stack. */
export function choiceWith(source) {
  const bases = basesOf(source);
  const stacks = [[], ...bases.map((_, at) => bases.slice(0, at + 1))];
  return stacks
    .flatMap((under) => drafts().map(({ key }) => [...under, key].join("+")))
    .find((choice) => isHere(choice) && rulesOf(choice).source === source);
}

/** The id of the game that a choice is built on. */
export function systemOf(choice) {
  const [first] = partsOf(choice);
  const draft = draftAt(first);
  const id = draft ? basesOf(draft.source)[0] : first;
  return servedAs(id)?.system ?? first;
}

export const nameOfChoice = (choice) =>
  partsOf(choice)
    .map((part) => (draftAt(part) ? nameOf(draftAt(part).source) : (servedAs(part)?.name ?? part)))
    .join(" + ");

/** What the rules offer. `name` keeps one ruleset's description from standing in for another's while it loads. */
export const describeQuery = (name, rules) =>
  query(`rulesets ${name}`, rules, (signal) => describe(rules, signal), "source" in rules ? 200 : 0);

export const rememberDescribed = (name, rules, described) => answered(`rulesets ${name}`, rules, described);

const draftPairs = (test = () => true) =>
  drafts()
    .filter(test)
    .map(({ key, source }) => [key, nameOf(source)]);
const pairs = (some) => some.map(({ id, name }) => [id, name]);

/** Groups for a menu: each system with its kit and its house rules. */
export function rulesetGroups() {
  const bundled = served().filter((each) => each.bundled);
  const rank = ({ kind }) => ["system", "kit", "house"].indexOf(kind);
  const family = ({ id, name }) => [
    name,
    pairs(bundled.filter(({ system }) => system === id).sort((a, b) => rank(a) - rank(b))),
  ];
  return [
    ["Your files", pairs(served().filter((each) => !each.bundled))],
    ...bundled.filter(({ id, system }) => id === system).map(family),
    ["Your drafts", draftPairs()],
  ];
}

/** The house rules and drafts that could go on top of a choice. */
export function stackable(choice) {
  const [parts, system] = [partsOf(choice), systemOf(choice)];
  const hasDraft = parts.some(isDraft);
  if (isDraft(parts[0]) || !servedAs(parts[0])) return [];
  // A draft can extend only what is bundled, since it reads no file.
  const fits = (each) =>
    each.kind === "house" && each.system === system && !parts.includes(each.id) && (each.bundled || !hasDraft);
  const takesDraft = !hasDraft && parts.every((part) => servedAs(part)?.bundled);
  return [...pairs(served().filter(fits)), ...draftPairs(({ key }) => takesDraft && systemOf(key) === system)];
}

/** Groups for a menu of what a choice could be compared with. */
export function rivalGroups(choice) {
  const parts = partsOf(choice);
  const kind = servedAs(parts[0])?.kind;
  const added = servedAs(choice)?.kind === "system" ? [] : stackable(choice);
  const changed = [
    ...added.map(([part, name]) => [`${choice}+${part}`, `With “${name}”`]),
    ...parts
      .slice(1)
      .map((part) => [parts.filter((each) => each !== part).join("+"), `Without “${nameOfChoice(part)}”`]),
  ];
  // A kit is compared with itself under a house rule, since the house rule alone lacks what the kit adds.
  const isCovered = (id) =>
    id === choice ||
    changed.some(([value]) => value === id) ||
    (kind === "kit" && (servedAs(id)?.bundled || added.some(([part]) => part === id)));
  // A ruleset of one's own may have the same procedures without extending anything.
  const isOffered = ([id]) =>
    !isCovered(id) && (systemOf(id) === systemOf(choice) || (systemOf(id) === id && !servedAs(id)?.bundled));
  return [["These rules", changed], ...rulesetGroups().map(([title, some]) => [title, some.filter(isOffered)])];
}

/** Whether `other` is among those, so that no comparison goes on that the menu does not show. */
export const isRival = (choice, other) => rivalGroups(choice).some(([, some]) => some.some(([id]) => id === other));

/** The sample fights that a choice can play, each with the `choice` to play it under. A sample may bring a house rule. */
export const sampleFights = (choice) =>
  servedQuery()
    .data.systems.flatMap(({ fights }) => fights)
    .filter(({ ruleset }) => partsOf(ruleset)[0] === partsOf(choice)[0])
    .map((each) => ({ ...each, choice: [...new Set([...partsOf(each.ruleset), ...partsOf(choice)])].join("+") }));

export const draftsCalled = (id) => drafts().filter(({ source }) => headerOf(source, "id") === id);
/** What a new visitor starts on: a file that the server was given, or else the system of the manual's examples. */
export const firstRuleset = () => served().find((each) => !each.bundled)?.id ?? "only-war";
export const kitOf = (choice) => servedQuery().data.systems.find(({ id }) => id === choice)?.kit;
const firstOf = (groups) => groups.flatMap(([, some]) => some)[0]?.[0];

export const rolesOf = (procedure) =>
  Object.keys(procedure.inputs).filter((name) => procedure.inputs[name].type === "character");
export const isAboutCharacters = (field) => (field.of ?? field).type === "character";
export const takesCharacters = (procedure) => Object.values(procedure.inputs).some(isAboutCharacters);

/** Groups for a menu of procedures and tables, each known as "procedures/NAME" or "tables/NAME". */
export function subjectGroups(described) {
  const some = (kind, test) =>
    Object.entries(described[kind])
      .filter(([, each]) => test(each))
      .map(([name, each]) => [`${kind}/${name}`, each.name]);
  return [
    ["Procedures", some("procedures", (each) => !each.advanced && !takesCharacters(each))],
    ["With characters", some("procedures", (each) => !each.advanced && takesCharacters(each))],
    ["Tables", some("tables", () => true)],
    ["Parts of other procedures", some("procedures", (each) => each.advanced)],
  ];
}

export const mainSubject = (described) =>
  described.main ? `procedures/${described.main}` : firstOf(subjectGroups(described));

export function subjectOf(described, subject) {
  const [kind, name] = String(subject).split("/");
  return ["procedures", "tables"].includes(kind) && Object.hasOwn(described[kind], name) ? described[kind][name] : null;
}
