import { h } from "../dom.js";
import { editor } from "../editor.js";
import { openReading, readingPanel } from "../editing/reading.js";
import { button, card, named, notice } from "../parts/controls.js";
import { download, fileNameOf, opener } from "../parts/files.js";
import { select } from "../parts/menu.js";
import { shareButton, sharePanel } from "../parts/share.js";
import {
  addDraft,
  chooseDraft,
  closeDraft,
  deleteDraft,
  drafts,
  nameOf,
  newDraft,
  openDraft,
  saveDraft,
} from "../state/drafts.js";
import { announce, tab } from "../state/store.js";
import { handoutPanel, showHandout } from "./write/handout.js";
import { oddsPanel } from "./write/odds.js";
import { pastePanel } from "./write/paste.js";
import { examplesPanel, problemsPanel, problemsQuery } from "./write/review.js";
import { STARTER } from "./write/starter.js";

const LONG_DRAFT = 40;

/** The editor keeps its own cursor and history, so it is made once, and told only of changes from elsewhere. */
const text = editor(
  (source) => saveDraft(shown.key, (shown.source = source)),
  [button("Read the rules", () => openReading())],
);
const shown = { key: null, source: null, edit: null, problems: null };

export function writeView() {
  if (!openDraft()) newDraft(STARTER);
  const draft = openDraft();
  const checked = problemsQuery(draft);
  follow(draft, checked.data);
  const isSound = checked.data?.isSound;
  const writing = card(
    "Writing",
    toolbar(draft),
    sharePanel(draft.key, { source: draft.source }),
    notices(draft),
    text.element,
    editNotice(draft),
    outline(draft, checked.data),
    pastePanel(draft),
  );
  const reviews = [
    problemsPanel(checked, text, draft.source),
    readingPanel(draft, isSound && checked.data.source),
    isSound && [examplesPanel(draft.key, checked.data.source), oddsPanel(draft.key, checked.data.source)],
  ];
  return h("div.split.even", {}, h("div.stack", {}, writing, handoutPanel(draft)), h("div.stack", {}, reviews));
}

function follow({ key, source }, checked) {
  const edit = tab.get("draft edit");
  if (key !== shown.key || source !== shown.source) text.show(source, { isSameDraft: key === shown.key });
  if (edit !== shown.edit && edit?.at) queueMicrotask(() => text.goTo(edit.at));
  if (checked?.problems !== shown.problems) text.mark(checked?.problems ?? [], checked?.source ?? "");
  Object.assign(shown, { key, source, edit, problems: checked?.problems });
}

function toolbar(draft) {
  const choices = [...drafts(), ...(draft.isDeleted ? [draft] : [])].map(({ key, source }) => [key, nameOf(source)]);
  const remove = () =>
    confirm(`Delete “${nameOf(draft.source)}”? This cannot be undone.`) && (deleteDraft(draft.key), closeDraft());
  return h(
    "div.presses.toolbar",
    {},
    h("div.chosen", {}, named("Draft", select(choices, draft.key, chooseDraft))),
    button("New", () => newDraft(STARTER)),
    opener("Open", ".yaml,.yml,.json", (source) => chooseDraft(addDraft(source))),
    button("Download", () => download(fileNameOf(draft.source, "yaml"), draft.source)),
    button("Handout", () => showHandout(draft)),
    shareButton(draft.key),
    button("Delete", () => void remove()),
  );
}

function notices({ key, source, isDeleted }) {
  if (isDeleted) tab.get("deleted") === key || tab.set("deleted", key);
  const restored = !isDeleted && tab.get("deleted") === key;
  return [
    isDeleted &&
      notice(
        "This draft was deleted in another tab. Type in it, or press Keep, to bring it back.",
        button("Keep", () => saveDraft(key, source)),
        button("Let it go", closeDraft),
      ),
    restored &&
      notice(
        "This draft was deleted in another tab, and has been brought back with your typing.",
        button("Got it", () => tab.set("deleted", null)),
      ),
  ];
}

/** A menu of what a draft declares, once it is too long to see whole. */
function outline({ source }, checked) {
  if (!checked?.outline.length || source.split("\n").length < LONG_DRAFT) return null;
  const groups = checked.outline.map(({ name, under }) => [
    name,
    under.map((each) => [JSON.stringify(each.range.start), each.name]),
  ]);
  return named(
    "Go to",
    select([["", "Go to…"], ...groups], "", (start) => start && (text.goTo(JSON.parse(start)), announce())),
  );
}

/** It goes at the first keystroke, so it stands under the editor, which would otherwise jump. */
function editNotice({ key, source }) {
  const edit = tab.get("draft edit");
  return (
    edit?.key === key &&
    edit.after === source &&
    notice(edit.what, edit.before !== source && button("Undo", () => saveDraft(key, edit.before)))
  );
}
