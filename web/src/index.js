// Rulewright in a browser or in Node, with no server. `index.d.ts` describes it.

import { Engines } from "./engines.js";
import { routes } from "./manifest.js";

/** @import { Progress, Rulesets } from "./threads.js" */
/** @typedef {Parameters<Engines["ask"]>[2]} CallSettings */

export { EngineError } from "./engines.js";

/** A request that is wrong, or that the rules refuse. */
export class RulewrightError extends Error {
  /**
   * @param {number} status
   * @param {{code: string, message: string, problems: object[]}} error
   */
  constructor(status, { code, message, problems }) {
    super(message);
    this.status = status;
    this.code = code;
    this.problems = problems;
  }
}

/** @param {{base?: string | URL, rulesets?: Rulesets, onProgress?: (progress: Progress) => void}} [settings] */
export async function open({ base, rulesets, onProgress } = {}) {
  let isOpen = false;
  const engines = new Engines({ base, rulesets, onStarting: (progress) => isOpen || onProgress?.(progress) });

  /** @type {(path: string, body?: unknown, settings?: CallSettings) => Promise<any>} */
  async function call(path, body, settings) {
    const { status, text } = await engines.ask(path, body, settings);
    if (status !== 200) throw new RulewrightError(status, JSON.parse(text).error);
    return JSON.parse(text);
  }

  /** @type {(path: string) => (body?: unknown, settings?: CallSettings) => Promise<any>} */
  const route = (path) => (body, settings) => call(path, body, settings);

  /** @param {string} id */
  function ruleset(id) {
    const path = `/v1/rulesets/${encodeURIComponent(id)}`;
    /** @type {(kind: string, verb: string) => (name: string) => object} */
    const subject = (kind, verb) => (name) => {
      const own = `${path}/${kind}/${encodeURIComponent(name)}`;
      return { [verb]: route(`${own}/${verb}`), odds: route(`${own}/odds`) };
    };
    return { describe: route(path), procedure: subject("procedures", "run"), table: subject("tables", "roll") };
  }

  /** @type {any} */
  const rules = { call, ruleset, close: () => engines.close() };
  for (const path of routes.filter((each) => each.startsWith("/v1/") && !each.includes("{"))) {
    const [first, second] = path
      .replace(/-(.)/g, (_, letter) => letter.toUpperCase())
      .split("/")
      .slice(2);
    rules[first] = second ? Object.assign(rules[first] ?? {}, { [second]: route(path) }) : route(path);
  }
  await call("/healthz");
  isOpen = true;
  return rules;
}
