// The open encounter, and the actions on it. It is stored as:
//   encounter  the command line's file
//   choice     the rules that it follows, if they are in this browser's menu
//   source     a draft's text as it was last played, so that the encounter outlives the draft
//   last       {action, body, result, digest, entered, remark} of a run, which may be paused; or {tookBack}, {redid} or {cancelled}
//   titles     the log's actions in words, which the file does not hold
//   notices    what the last action had to set aside, because the rules had been edited
//   undone     what redo would bring back
//   revision   new at each change, so that a tab can tell that another got there first

import { perform } from "./actions.js";
import { describe, request } from "./api.js";
import { addDraft, lastSound, noteSound } from "./drafts.js";
import { answered, query, refresh } from "./queries.js";
import { choiceWith, describeQuery, draftIn, draftsCalled, isDraft, isHere, partsOf, rulesOf } from "./rulesets.js";
import { isPaused, keepable, replayed, rollsOwnDice, withDiceInOrder, withEntry } from "./runs.js";
import { clearTyped, get, newId, set, tab } from "./store.js";

export const ENCOUNTER = "rulewright.encounter";
/** The start of the name of every form whose typing belongs to the open encounter. */
export const FORM = "encounter ";
const PLAYED = ["run", "act", "auto", "apply", "end", "next", "event", "wait", "roll-order", "edit", "remove"];
const MOST_REDONE = 30;
const MOST_TITLED = 100;

export const savedEncounter = () => (Array.isArray(get(ENCOUNTER)?.encounter?.log) ? get(ENCOUNTER) : null);
const save = (saved) => set(ENCOUNTER, { ...saved, revision: newId() });
const about = () => savedEncounter()?.revision;

/** The first release stored a draft's text but not its key, and the second lost the key of a draft on a kit. */
export function linkStoredEncounter() {
  const saved = savedEncounter();
  const choice = saved?.source && !saved.choice && choiceWith(saved.source);
  if (choice) save({ ...saved, choice });
}

/** Null if it is played under its own copy of a draft. */
export function choiceOf({ choice, source, encounter }) {
  if (choice && (isHere(choice) || !partsOf(choice).some(isDraft))) return choice;
  return source ? null : encounter.ruleset?.id;
}

/** The rules as they now are; or, while its draft has errors, as they were when it last had none. */
function rulesFor(saved) {
  const choice = choiceOf(saved);
  const draft = choice && draftIn(choice);
  const rules = choice ? rulesOf(choice) : { source: saved.source };
  const found = describeQuery(choice ?? `copy ${saved.id}`, rules);
  if (draft && !found.loading && !found.error) noteSound(draft.key, draft.source);
  if (found.error?.code !== "bad-ruleset" || !draft) return { rules, found };
  const sound = lastSound(draft.key);
  for (const [at, source] of [sound && rulesOf(choice, sound).source, saved.source].entries()) {
    const older = source && describeQuery(`older ${at} ${saved.id}`, { source });
    if (older && older.error?.code !== "bad-ruleset") return { rules: { source }, found: older, broken: found.error };
  }
  return { rules, found };
}

/**
 * An earlier release saved no full health, and the engine finds it from how the log first has each character.
 * This is one entry that holds just that, or none if it is not needed.
 */
function origins({ log }) {
  const played = log.filter(({ action, undo }) => !action.startsWith("edit ") && Array.isArray(undo?.characters));
  const firsts = [
    ...Map.groupBy(
      played.flatMap(({ undo }) => undo.characters),
      (each) => each?.name,
    ).values(),
  ];
  const characters = firsts.map(([first]) => first).filter((each) => !each?.full_health && !each?.refills_to);
  return characters.length ? [{ ...played[0], story: [], undo: { clock: played[0].undo.clock, characters } }] : [];
}

/** The log stays in the browser, so that no campaign is too long to send. Undo needs only its last entry. */
export const requestFor = (encounter, { source }, log = []) => ({
  encounter: {
    ...encounter,
    log: [...origins(encounter), ...log],
    ruleset: { ...encounter.ruleset, source: undefined },
  },
  source,
});

const titlesIn = ({ encounter, titles = [] }) =>
  Object.fromEntries(titles.map((title, at) => [encounter.log[at].action, title]));

const viewName = (saved) => `encounter ${saved.id}`;

/** What the view is drawn from: {saved, rules, described, view, notices}, as far as they have loaded. */
export function currentEncounter() {
  const saved = savedEncounter();
  if (!saved) return null;
  const { rules, found, broken } = rulesFor(saved);
  if (!found.data) return { saved, error: found.error };
  const body = requestFor(saved.encounter, rules);
  const shown = query(viewName(saved), [body, found.data.digest], (signal) =>
    request("v1/encounters/show", body, signal),
  );
  const notices = [...new Set([...(saved.notices ?? []), ...(shown.data?.notices ?? [])])];
  return {
    saved,
    rules,
    broken,
    described: found.data,
    view: shown.data?.view,
    notices,
    error: found.error ?? shown.error,
  };
}

function asked(saved, action, body, progress) {
  const { rules, found } = rulesFor(saved);
  const sent = action === "undo" ? saved.encounter.log.slice(-1) : [];
  const include = PLAYED.includes(action) ? ["trace", "explanation", "summary"] : undefined;
  return request(`v1/encounters/${action}`, {
    ...requestFor(saved.encounter, rules, sent),
    include,
    ...body,
    ...progress,
  }).then((reply) => ({ reply, rules, sent, digest: found.data?.digest }));
}

/** `more` is kept beside the run's result. */
function keep(saved, action, body, { reply, rules, sent, digest }, more) {
  const { log, ...state } = saved.encounter;
  if (about() !== saved.revision)
    throw new Error("The encounter was changed in another tab just then, so that press was not counted.");
  const last = reply.result ? { action, body, result: keepable(reply.result), digest, ...more } : {};
  if (isPaused(last)) return save({ ...saved, last });
  const added = reply.encounter.log.slice(origins(saved.encounter).length);
  const encounter = { ...reply.encounter, log: [...log.slice(0, log.length - sent.length), ...added] };
  const undone = action === "undo" ? [...(saved.undone ?? []), { state, entry: sent[0] }].slice(-MOST_REDONE) : [];
  answered(viewName(saved), [requestFor(encounter, rules), encounter.ruleset.digest], { ...reply, notices: [] });
  save({
    ...saved,
    titles: { ...saved.titles, ...titlesIn(reply) },
    notices: reply.notices,
    encounter,
    source: rules.source,
    undone,
    last: action === "undo" ? { tookBack: sent[0] } : last,
  });
  if (reply.notices.length) refresh();
}

function idle() {
  const saved = savedEncounter();
  if (isPaused(saved.last)) throw new Error("This is waiting for you. Answer it, or cancel it, first.");
  return saved;
}

/** `place` is where an error is shown. `onsent` is for clearing the form, once what was typed is safe. */
export function act(action, body = {}, { place = "encounter", onsent = () => {} } = {}) {
  const work = async () => {
    const saved = idle();
    keep(
      saved,
      action,
      body,
      await asked(saved, action, body, PLAYED.includes(action) && rollsOwnDice() ? { dice: [] } : {}),
    );
    onsent();
  };
  return perform(place, work, { about });
}

/** `entry` gives what was entered. */
export function resumeAction(entry, how) {
  const work = async () => {
    const [saved, added] = [savedEncounter(), entry()];
    const { action, body, digest } = saved.last;
    let answer;
    const send = async (progress) => (answer = await asked(saved, action, body, progress)).reply.result;
    const run =
      digest === rulesFor(saved).found.data?.digest
        ? { ...saved.last, isAsBefore: true, remark: "" }
        : await replayed(withDiceInOrder(saved.last), send);
    const remark = run.remark && `The rules have changed. ${run.remark}`;
    if (!run.isAsBefore)
      return keep(saved, action, body, answer, { result: keepable(run.result), entered: run.entered, remark });
    const { progress, entered } = withEntry(run, added);
    await send(progress);
    keep(saved, action, body, answer, { entered, remark });
  };
  return perform("encounter", work, { ...how, about });
}

export const cancelAction = (afterwards) =>
  perform("encounter", () => (save({ ...savedEncounter(), last: { cancelled: true } }), afterwards()));

/** Brings back what undo took, with the same dice. */
export function redo() {
  const work = () => {
    const saved = idle();
    const { state, entry } = saved.undone.at(-1);
    save({
      ...saved,
      encounter: { ...state, log: [...saved.encounter.log, entry] },
      undone: saved.undone.slice(0, -1),
      last: { redid: entry },
    });
  };
  return perform("encounter", work, { about });
}

function open(encounter, choice, rules, reply) {
  clearTyped(FORM);
  tab.clear("fold ");
  scrollTo(0, 0);
  save({
    id: newId(),
    encounter,
    choice,
    source: rules.source,
    titles: titlesIn(reply),
  });
}

export function startEncounter(choice, more, { place = "setup", onstarted = () => {} } = {}) {
  return perform(place, async () => {
    const rules = rulesOf(choice);
    const reply = await request("v1/encounters/new", { ...rules, ...more });
    open(reply.encounter, choice, rules, reply);
    onstarted();
  });
}

/** Goes on under other rules. What no longer fits is set aside by the server, which says so. */
export function changeRules(choice) {
  const work = async () => {
    const saved = idle();
    const rules = rulesOf(choice);
    const { id } = await describe(rules);
    const encounter = {
      ...saved.encounter,
      ruleset: { id: rules.ruleset ?? id, digest: saved.encounter.ruleset.digest, bundled: false },
    };
    const reply = await request("v1/encounters/show", requestFor(encounter, rules));
    save({
      ...idle(),
      encounter: { ...encounter, ruleset: { ...reply.encounter.ruleset, digest: encounter.ruleset.digest } },
      choice,
      source: rules.source,
      undone: [],
    });
  };
  return perform("setup", work, { isTyped: true, about });
}

export function keepRulesAsDraft() {
  const saved = savedEncounter();
  save({ ...saved, choice: addDraft(saved.source) });
}

export function forgetOldLog(kept) {
  const saved = savedEncounter();
  save({ ...saved, encounter: { ...saved.encounter, log: saved.encounter.log.slice(-kept) } });
}

/** The file carries its draft, so that it opens anywhere. */
export function encounterFile() {
  const saved = savedEncounter();
  const { source } = rulesFor(saved).rules;
  return JSON.stringify({ ...saved.encounter, ruleset: { ...saved.encounter.ruleset, source } }, null, 1);
}

export function openEncounterFile(text) {
  const work = async () => {
    const file = parsedFile(text);
    const { source, ...ruleset } = file.ruleset;
    const choice = typeof source === "string" ? choiceWith(source) : await choiceFor(ruleset);
    const rules = choice ? rulesOf(choice) : { source };
    const encounter = { ...file, ruleset };
    const recent = file.log.slice(-MOST_TITLED).map((entry) => ({ ...entry, story: [] }));
    open(encounter, choice, rules, await request("v1/encounters/show", requestFor(encounter, rules, recent)));
  };
  return perform("setup", work, { isTyped: true, about });
}

function parsedFile(text) {
  let file;
  try {
    file = JSON.parse(text);
  } catch {
    throw new Error("This file is not an encounter: it is not JSON.");
  }
  const isEntry = (entry) =>
    typeof entry?.action === "string" &&
    Array.isArray(entry.story) &&
    entry.story.every((line) => typeof line === "string");
  if (typeof file?.ruleset?.id !== "string" || !Array.isArray(file.log) || !file.log.every(isEntry))
    throw new Error("This file is not an encounter: its ruleset or its log is missing or damaged.");
  return file;
}

/** For a file that names its rules but does not carry them. Of drafts with one id, the digest tells which. */
async function choiceFor({ id, digest, bundled }) {
  const candidates = bundled ? [] : draftsCalled(id);
  for (const { key, source } of candidates)
    if ((await describe({ source }).catch(() => null))?.digest === digest) return key;
  if (isHere(id)) return id;
  if (candidates.length === 1) return candidates[0].key;
  if (candidates.length)
    throw new Error(
      `This encounter needs the ruleset “${id}”, and several drafts have that id. In Write, give the others ids of their own.`,
    );
  throw new Error(`This encounter needs the ruleset “${id}”, which is not here. Open that file in Write first.`);
}
