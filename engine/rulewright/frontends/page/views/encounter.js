import { h } from "../dom.js";
import { card, notice, queryError } from "../parts/controls.js";
import { fileErrors } from "../parts/picker.js";
import { capital } from "../parts/words.js";
import { currentEncounter } from "../state/encounter.js";
import { chancesPanel } from "./encounter/chances.js";
import { logPanel } from "./encounter/log.js";
import { rosterPanel } from "./encounter/roster.js";
import { setupPanel } from "./encounter/setup.js";
import { table } from "./encounter/table.js";
import { toolsPanel } from "./encounter/tools.js";
import { turnPanel } from "./encounter/turn.js";

export function encounterView() {
  const fight = currentEncounter();
  if (!fight) return h("div.alone", {}, setupPanel(null));
  if (!fight.view)
    return fight.error && h("div.alone.stack", {}, card("Problem", queryError(fight.error)), setupPanel(fight));
  const { view, described, broken, notices, error } = fight;
  const isEmpty = !view.order.length;
  const warnings = [
    broken && notice(`Its draft has errors, so the last good version is in use. ${broken.message}`),
    fileErrors(described),
    notices.map((text) => notice(`${capital(text)}.`)),
    queryError(error),
  ];
  return [
    h("div.stack.warnings", {}, warnings),
    h(
      `div.encounter.${isEmpty ? "empty" : ""}`,
      {},
      h(
        "div.acting.stack",
        {},
        (!isEmpty || fight.saved.encounter.log.length > 0 || fight.saved.undone?.length > 0) && turnPanel(fight),
      ),
      h(
        "div.watching.stack",
        {},
        table(fight),
        chancesPanel(fight),
        rosterPanel(fight),
        toolsPanel(fight),
        logPanel(fight),
        setupPanel(fight),
      ),
    ),
  ];
}
