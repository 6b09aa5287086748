// What has happened, latest first.

import { h } from "../../dom.js";
import { button, card, fold, row } from "../../parts/controls.js";
import { lineList } from "../../parts/explanation.js";
import { downloadEncounter } from "../../parts/storage-alert.js";
import { capital, counted, spoken } from "../../parts/words.js";
import { forgetOldLog } from "../../state/encounter.js";
import { own } from "../../state/inputs.js";
import { tab } from "../../state/store.js";

const PAGE = 30;
const KEPT = 200;

export const titleOf = ({ action }, { titles }) => own(titles, action) ?? capital(spoken(action));
/** A story's lines are indented by two spaces for each level. */
export const storyOf = ({ story }) => story.map((line) => ({ text: line.trimStart(), depth: line.search(/\S|$/) / 2 }));

export function logPanel({ saved }) {
  const { log } = saved.encounter;
  const count = tab.get("log length") ?? PAGE;
  const shorten = () => {
    if (!confirm(`Save the whole encounter to a file, and keep only its last ${KEPT} actions here?`)) return;
    downloadEncounter();
    forgetOldLog(KEPT);
  };
  const entries = () => [
    h(
      "ol.plain.log",
      { tabIndex: 0 },
      log
        .slice(-count)
        .reverse()
        .map((entry) => h("li", {}, h("strong", {}, titleOf(entry, saved)), lineList(storyOf(entry)))),
    ),
    log.length > PAGE &&
      row(
        log.length > count && button("Show earlier", () => tab.set("log length", count * 3)),
        log.length > KEPT && button("Shorten the log", shorten),
      ),
  ];
  return log.length > 0 && card("Log", fold("log", `Log (${counted(log.length, "action")})`, entries));
}
