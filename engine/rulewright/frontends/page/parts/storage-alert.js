// Says at once that the browser could not keep something, and offers it as a file.

import { h } from "../dom.js";
import { draftAt, nameOf } from "../state/drafts.js";
import { ENCOUNTER, encounterFile } from "../state/encounter.js";
import { unsavedKeys } from "../state/store.js";
import { button, row } from "./controls.js";
import { download, fileNameOf } from "./files.js";

export const downloadEncounter = () => download("encounter.json", encounterFile(), "application/json");

export const draftDownloads = (drafts) =>
  drafts.map(({ source }) =>
    button(`Download “${nameOf(source)}”`, () => download(fileNameOf(source, "yaml"), source)),
  );

export function storageAlert() {
  const keys = unsavedKeys();
  const drafts = keys.map(draftAt).filter(Boolean);
  return (
    keys.length > 0 && [
      h(
        "p",
        {},
        h("strong", {}, "This browser's storage is full or switched off, so your latest changes are not saved. "),
        "They last until this tab is closed. To make room, delete a draft or shorten the encounter's log.",
      ),
      row(keys.includes(ENCOUNTER) && button("Download the encounter", downloadEncounter), draftDownloads(drafts)),
    ]
  );
}
