// Draws the page from the store, whenever the store or the address changes.

import { fill, h } from "./dom.js";
import { card, form, labelled, queryError, row } from "./parts/controls.js";
import { enginePanel, engineStatus, startEngine } from "./parts/engine-status.js";
import { storageAlert } from "./parts/storage-alert.js";
import { TOKEN } from "./state/api.js";
import { linkStoredEncounter } from "./state/encounter.js";
import { refresh, stopUnwanted } from "./state/queries.js";
import { servedQuery } from "./state/rulesets.js";
import { announce, subscribe, tab, unsavedKeys } from "./state/store.js";
import { encounterView } from "./views/encounter.js";
import { setupPanel } from "./views/encounter/setup.js";
import { oddsView } from "./views/odds.js";
import { playView } from "./views/play.js";
import { prepareView } from "./views/prepare.js";
import { sharedView } from "./views/shared.js";
import { writeView } from "./views/write.js";

const VIEWS = new Map([
  ["play", playView],
  ["odds", oddsView],
  ["write", writeView],
  ["prepare", prepareView],
  ["encounter", encounterView],
  ["shared", sharedView],
]);

function draw() {
  const [, wanted, linked] = location.hash.match(/^#?(\w*)\/?(.*)/s);
  const name = VIEWS.has(wanted) ? wanted : "play";
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.hash === `#${name}` ? "page" : null;
  const { data: rulesets, error } = servedQuery();
  if (rulesets) linkStoredEncounter();
  const content =
    error?.code === "unauthorized"
      ? card("Token", tokenForm())
      : rulesets
        ? viewOrFault(name, linked)
        : !engineStatus() && card("Server", queryError(error));
  const focused = document.activeElement;
  fill(document.querySelector("main"), h("div.stack.warnings", {}, enginePanel()), h("div", { key: name }, content));
  fill(document.querySelector("#alert"), storageAlert());
  // An element that is moved, such as a character's card, loses the focus on the way.
  if (focused !== document.activeElement && focused.isConnected) focused.focus({ preventScroll: true });
  followAction();
  stopUnwanted();
}

/** Something stored may be damaged in a way that a view cannot draw. It is left as it is, and the other views go on. */
function viewOrFault(name, linked) {
  try {
    return VIEWS.get(name)(linked);
  } catch (error) {
    reportError(error);
    return card(
      "Problem",
      h("p.error", {}, `This view could not be drawn (${error.message}). Nothing has been deleted.`),
      name === "encounter" && setupPanel(null),
    );
  }
}

let followed, starter;

/** After an action in this tab, the focus goes to what the run needs, or else back to the button that began it. */
function followAction() {
  const finished = tab.get("finished");
  if (finished === followed) return;
  followed = finished;
  if (finished.pressed.isConnected && !finished.pressed.closest(".needs")) starter = finished.pressed;
  const needs = document.querySelector(".needs");
  if (needs)
    (needs.querySelector("input, select") ?? needs.querySelector(".main") ?? needs.querySelector("button")).focus({
      preventScroll: true,
    });
  else if (document.activeElement === document.body) starter?.focus({ preventScroll: true });
  const outcome = document.querySelector(`[data-outcome="${CSS.escape(finished.place)}"]`);
  outcome?.scrollTo(0, 0);
  // A spell's long form pushes its result off a phone's screen. An attack's is in view already, so nothing moves.
  const told =
    finished.place === "play" ? outcome?.firstElementChild : finished.pressed.closest(".turn form") && outcome;
  const seen = outcome?.querySelector(".error") ?? needs ?? told;
  if (seen) seen.scrollIntoView({ block: "nearest" });
}

function tokenForm() {
  const help = sessionStorage.getItem(TOKEN)
    ? "That was not the right token."
    : "Whoever started the server can give it to you.";
  const enter = ({ target }) => (sessionStorage.setItem(TOKEN, target.querySelector("input").value), refresh());
  return form(
    enter,
    labelled("This server needs its token", h("input", { type: "password", required: true, pattern: "[ -~]+" }), help),
    row(h("button.main", {}, "Go on")),
  );
}

for (const event of ["hashchange", "focus", "online", "pageshow"]) addEventListener(event, refresh);
addEventListener("beforeunload", (event) => unsavedKeys().length > 0 && event.preventDefault());
// A key that is held down would otherwise press its button again and again.
addEventListener(
  "keydown",
  (event) => event.repeat && event.key === "Enter" && event.target.tagName !== "TEXTAREA" && event.preventDefault(),
);
subscribe(draw);
startEngine();
announce();
