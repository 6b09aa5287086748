// Has the server write a change into the open draft, or into a new one if the open draft is for other rules.

import { perform } from "../state/actions.js";
import { request } from "../state/api.js";
import { editOpenDraft, headerOf, newDraft, openDraft } from "../state/drafts.js";
import { tab } from "../state/store.js";
import { isUntouched } from "../views/write/starter.js";

/** `ruleset` is the served one that was read or played, if it was not the open draft. `place` is where a failure shows. */
export function writeChange(place, change, ruleset, afterwards) {
  return perform(place, async () => {
    const draft = openDraft();
    const isSample = Boolean(ruleset) && (!draft || isUntouched(draft.source));
    const done = await request("v1/drafts/change", { change, ruleset, source: isSample ? undefined : draft.source });
    if (openDraft()?.source !== draft?.source)
      throw new Error("The draft was edited meanwhile, so nothing was changed. Press again.");
    if (done.is_new && !(isSample && draft)) newDraft(done.source);
    const source = done.is_new ? withHeadOf(openDraft().source, done.source) : done.source;
    editOpenDraft(source, done.what, { ...done.selection.start, end: done.selection.end });
    // The draft's odds come into view, and the next reading shows the change.
    tab.set("fold reading", false);
    tab.set("reading", { ...tab.get("reading"), rules: "" });
    afterwards?.();
  });
}

const withHeadOf = (old, source) =>
  ["id", "name"].reduce(
    (text, key) =>
      headerOf(old, key)
        ? text.replace(new RegExp(`^${key}:.*`, "m"), () => old.match(new RegExp(`^${key}:.*`, "m"))[0])
        : text,
    source,
  );
