// A whole front end: it opens the engine, and then runs one procedure, or asks for its odds.

import { open } from "../rulewright/index.js";

const form = /** @type {HTMLFormElement} */ (document.querySelector("form"));
const output = /** @type {HTMLOutputElement} */ (document.querySelector("output"));

/** @param {Error} error */
const showError = (error) => (output.value = error.message);

async function start() {
  const rules = await open({ onProgress: ({ done }) => (output.value = `Loading… ${Math.round(done / 1e6)} MB`) });
  const attack = rules.ruleset("only-war").procedure("attack");

  /** @param {boolean} wantsOdds */
  async function answer(wantsOdds) {
    const inputs = Object.fromEntries(new FormData(form));
    if (wantsOdds) {
      const { outputs } = await attack.odds({ inputs, of: ["wounds"] });
      return `On average it takes ${outputs.wounds.mean?.toFixed(2)} Wounds.`;
    }
    const { explanation = [] } = await attack.run({ inputs, defaults: true, include: ["explanation"] });
    return explanation.map(({ depth, text }) => "  ".repeat(depth) + text).join("\n");
  }

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    answer(event.submitter?.getAttribute("value") === "odds").then((text) => (output.value = text), showError);
  });
  form.querySelector("fieldset")?.removeAttribute("disabled");
  output.value = "";
}

start().catch(showError);
