// @ts-check
// Work that tells its progress, and can be stopped.

import { h } from "../dom.js";
import { requestWithProgress } from "../state/api.js";
import { query } from "../state/queries.js";
import { tab } from "../state/store.js";
import { button, queryError, row } from "./controls.js";
import { counted } from "./words.js";

/**
 * @typedef {object} Work
 * @property {any} [reply] The answer, or the estimate so far. It is never one to an earlier question.
 * @property {boolean} [loading]
 * @property {{done: number, total?: number}} [progress]
 * @property {Error} [error]
 * @property {() => void} [stop]
 * @property {() => void} [start] Only when it has been stopped.
 */

/** One seed throughout, so that the figures move only when the fight or its rules do. */
export const SEED = 1;
const PAUSE = 120;

/**
 * It starts again when its question changes, or on request.
 * @param {string} name
 * @param {string} path
 * @param {object} body
 * @param {string} digest Of the rules, so that an edited file is noticed.
 * @returns {Work}
 */
export function longWork(name, path, body, digest) {
  const question = JSON.stringify([body, digest]);
  const stopped = tab.get(`stopped ${name}`);
  if (stopped?.question === question) return { reply: stopped.reply, start: () => tab.set(`stopped ${name}`, null) };
  /** @type {(signal: AbortSignal, onprogress: Function) => Promise<any>} */
  const load = (signal, onprogress) => requestWithProgress(path, body, signal, onprogress);
  const { data, loading, progress, error } = query(name, question, load, PAUSE);
  const reply = error ? null : loading ? progress?.study && progress : data;
  return { reply, loading, progress, error, stop: () => tab.set(`stopped ${name}`, { question, reply }) };
}

/** @param {Work} work */
export function workStatus({ start, stop, loading, progress, error }) {
  if (start) return row(h("p.grow", {}, "Stopped."), button("Work it out", start));
  const bar = h("progress.grow", {
    key: Boolean(progress?.total),
    "aria-label": "Fights played",
    ...(progress?.total && { max: progress.total, value: progress.done }),
  });
  const count = h("span.quiet", {}, progress ? counted(progress.done, "fight") : "Working it out");
  return error ? queryError(error) : loading && row(bar, count, button("Stop", stop));
}

/**
 * @param {Work} work
 * @param {(reply: any) => unknown} show
 */
export const shownWork = (work, show) => h("div.stack.work", {}, work.reply && show(work.reply), workStatus(work));
