// Shares requests out among engines, each in a worker. Slow work keeps to engines of its own, so that it
// can be stopped, and so that it holds up nothing else.

import { engineFolder, slowRoutes } from "./manifest.js";
import { canRunEngine, newStopFlag, raise, startThread } from "./threads.js";

/** @import { Failure, FromWorker, Progress, Rulesets, StopFlag, Thread } from "./threads.js" */

/**
 * @typedef {{status: number, text: string}} Reply
 * @typedef {object} Job
 * @property {string} path
 * @property {string} body
 * @property {boolean} isSlow
 * @property {StopFlag} [flag]
 * @property {((progress: Progress) => void) | undefined} onProgress
 * @property {(reply: Reply) => void} resolve
 * @property {(error: unknown) => void} reject
 * @typedef {{thread: Thread, isReady: boolean, job: Job | null}} Engine
 */

const MOST_SLOW_AT_ONCE = 2;
/** Work that nobody waits for gets this long to end by itself, since a new engine must load its rules again. */
const GRACE_IN_MILLISECONDS = 10_000;
const WORDS = {
  "too-old":
    "This browser is too old to run Rulewright. Update it, or use Chrome, Firefox or Safari from 2025 or later.",
  download: "Rulewright could not be downloaded. Check your connection, and try again.",
  crash: "Rulewright's engine stopped, perhaps for lack of memory. Try again.",
  closed: "Rulewright has been closed.",
};

export class EngineError extends Error {
  /**
   * @param {Failure | "closed"} code
   * @param {string} [cause]
   */
  constructor(code, cause) {
    super(WORDS[code], { cause });
    this.code = code;
  }
}

export class Engines {
  /** @type {Engine[]} */
  #engines = [];
  /** @type {Job[]} */
  #waiting = [];
  /** @type {EngineError | null} Why none will be started again. */
  #failure = null;
  /** One that would not start beside the others is not tried again while they last. */
  #canGrow = true;
  #hasStarted = false;
  #address;
  #rulesets;
  #onStarting;

  /** @param {{base?: string | URL, rulesets?: Rulesets, onStarting?: (progress: Progress) => void}} settings */
  constructor({ base = import.meta.url, rulesets = {}, onStarting = () => {} }) {
    this.#address = new URL(`${engineFolder}/worker.js`, new URL(base, globalThis.location?.href));
    this.#rulesets = rulesets;
    this.#onStarting = onStarting;
    if (!canRunEngine()) this.#failure = new EngineError("too-old");
  }

  /**
   * @param {string} path Such as "/v1/roll".
   * @param {unknown} [body]
   * @param {{signal?: AbortSignal, onProgress?: (progress: Progress) => void}} [settings]
   * @returns {Promise<Reply>}
   */
  async ask(path, body, { signal, onProgress } = {}) {
    signal?.throwIfAborted();
    if (this.#failure) throw this.#failure;
    const isSlow = slowRoutes.test(path);
    let stop = () => {};
    try {
      return await new Promise((resolve, reject) => {
        const job = { path, body: JSON.stringify(body ?? {}), isSlow, onProgress, resolve, reject };
        signal?.addEventListener("abort", (stop = () => (reject(signal.reason), this.#stop(job))));
        this.#waiting.push(job);
        this.#shareOut();
      });
    } finally {
      signal?.removeEventListener("abort", stop);
    }
  }

  close() {
    this.#giveUp(new EngineError("closed"));
  }

  #shareOut() {
    for (const job of [...this.#waiting]) {
      const engine = this.#engineFor(job);
      if (!engine || engine.job) continue;
      this.#waiting.splice(this.#waiting.indexOf(job), 1);
      engine.job = Object.assign(job, job.isSlow && { flag: newStopFlag() });
      engine.thread.tell({ path: job.path, body: job.body, flag: job.flag });
    }
    const isNeeded = this.#waiting.length > 0 && (this.#engines.length === 0 || this.#canGrow);
    if (isNeeded && this.#engines.every((each) => each.job?.isSlow) && this.#hasRoom()) this.#start();
    for (const { thread, isReady, job } of this.#engines)
      thread.keepAlive(Boolean(job) || (!isReady && this.#waiting.length > 0));
  }

  #hasRoom() {
    const wantsQuick = this.#waiting.some((each) => !each.isSlow);
    return this.#engines.length < MOST_SLOW_AT_ONCE + Number(wantsQuick);
  }

  /**
   * Quick work keeps to the first engine that is free of slow work, which has its rulesets loaded already.
   * @param {Job} job
   */
  #engineFor({ isSlow }) {
    const free = this.#engines.filter((each) => each.isReady && !each.job?.isSlow);
    if (!isSlow) return free[0];
    const running = this.#engines.filter((each) => each.job?.isSlow).length;
    return running < MOST_SLOW_AT_ONCE ? (free[1] ?? free[0]) : undefined;
  }

  #start() {
    /** @type {Engine} */
    const engine = {
      thread: startThread(this.#address, this.#rulesets, (message) => this.#hear(engine, message)),
      isReady: false,
      job: null,
    };
    this.#engines.push(engine);
  }

  /**
   * @param {Engine} engine
   * @param {FromWorker} message
   */
  #hear(engine, message) {
    if (!this.#engines.includes(engine)) return;
    if ("starting" in message) return this.#onStarting(message.starting);
    if ("progress" in message) return engine.job?.onProgress?.(message.progress);
    if ("failure" in message) return this.#lose(engine, new EngineError(message.failure, message.cause));
    if ("ready" in message) engine.isReady = this.#hasStarted = true;
    if ("status" in message) this.#takeJob(engine)?.resolve(message);
    this.#shareOut();
  }

  /** @param {Engine} engine */
  #takeJob(engine) {
    const { job } = engine;
    if (job?.flag) raise(job.flag); // which frees it
    engine.job = null;
    return job;
  }

  /** @param {Job} job */
  #stop(job) {
    job.onProgress = undefined;
    this.#waiting = this.#waiting.filter((each) => each !== job);
    const engine = this.#engines.find((each) => each.job === job);
    if (!engine || !job.flag) return;
    raise(job.flag);
    const end = () => engine.job === job && this.#lose(engine, new EngineError("closed"));
    Object(setTimeout(end, GRACE_IN_MILLISECONDS)).unref?.();
  }

  /**
   * @param {Engine} engine
   * @param {EngineError} error
   */
  #lose(engine, error) {
    this.#engines.splice(this.#engines.indexOf(engine), 1);
    engine.thread.end();
    this.#takeJob(engine)?.reject(error);
    if (!engine.isReady && this.#engines.length === 0) return this.#giveUp(error);
    this.#canGrow = engine.isReady;
    this.#shareOut();
  }

  /** @param {EngineError} error */
  #giveUp(error) {
    // Once one has run, the next request may try again, as when the network is back.
    if (!this.#hasStarted || error.code === "closed") this.#failure = error;
    for (const engine of this.#engines.splice(0)) {
      engine.thread.end();
      this.#takeJob(engine)?.reject(error);
    }
    for (const job of this.#waiting.splice(0)) job.reject(error);
  }
}
