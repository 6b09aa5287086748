// The rulesets that are being written in this browser.

import { get, keys, newId, remove, set, tab } from "./store.js";

export const DRAFT = "rulewright.draft.";
const SOUND = "rulewright.sound.";
const WRITING = "rulewright.writing";

/** A line at the top of a draft, in parts: up to its value, its quote, the value, and what ends the line. */
const headerLine = (key) => new RegExp(`^(${key}: *(?:(["'])|(?![ #])))(.*?)(\\2(?:[ \\t]+#.*|[ \\t]*))$`, "m");
export const headerOf = (source, key) => source.match(headerLine(key))?.[3] ?? "";
export const nameOf = (source) => headerOf(source, "name") || "Untitled";

/** {key, source, edited}, or null. */
export function draftAt(key) {
  const saved = String(key).startsWith(DRAFT) && get(key);
  return typeof saved?.source === "string" ? { key, source: saved.source, edited: saved.edited ?? 0 } : null;
}

export const drafts = () => keys(DRAFT).map(draftAt).filter(Boolean);
export const saveDraft = (key, source) => set(key, { source, edited: Date.now() });
export const deleteDraft = (key) => (remove(key), remove(SOUND + key));

/** The draft's text when it was last found to have no errors. */
export const lastSound = (key) => get(SOUND + key)?.source;
export const noteSound = (key, source) => draftAt(key) && lastSound(key) !== source && set(SOUND + key, { source });

/** Keeps `source` to the letter, and gives its key. */
export function addDraft(source) {
  const key = DRAFT + newId();
  saveDraft(key, source);
  return key;
}

/** Starts a draft, and opens it. */
export const newDraft = (source) => chooseDraft(addDraft(withOwnId(source)));

/** If a draft has this text's id or its name, both are given a number. */
export function withOwnId(source) {
  const isTaken = (key, value) => drafts().some((draft) => headerOf(draft.source, key) === value);
  const [id, name] = [headerOf(source, "id"), headerOf(source, "name")];
  let number = 1;
  while (
    number === 1
      ? isTaken("id", id) || isTaken("name", name)
      : isTaken("id", `${id}-${number}`) || isTaken("name", `${name} ${number}`)
  )
    number++;
  const numbered = (text, key, ending) => text.replace(headerLine(key), `$1$3${ending}$4`);
  return number === 1 ? source : numbered(numbered(source, "id", `-${number}`), "name", ` ${number}`);
}

export function chooseDraft(key) {
  set(WRITING, { draft: key });
  tab.set("writing", draftAt(key));
  return key;
}

let lastSeen = null;

/**
 * The draft that this tab has open, or null if there are none. Each tab has its own, and a new tab starts on the
 * last one chosen. If another tab has deleted it, its text is still here, marked `isDeleted`, and saving brings it back.
 */
export function openDraft() {
  const key = tab.get("writing")?.key ?? lastSeen?.key;
  const found = draftAt(key);
  if (!found && lastSeen && lastSeen.key === key) return { ...lastSeen, isDeleted: true };
  return (lastSeen = found ?? draftAt(get(WRITING)?.draft) ?? drafts()[0] ?? null);
}

export function closeDraft() {
  lastSeen = null;
  tab.set("writing", null);
}

/**
 * Changes the open draft's text from outside the editor. The Write view says `what` was done, and offers to undo it.
 * `at` is where to put the cursor: {line, column}.
 */
export function editOpenDraft(source, what, at) {
  const { key, source: before } = openDraft();
  saveDraft(key, source);
  tab.set("draft edit", { key, before, after: source, what, at });
}
