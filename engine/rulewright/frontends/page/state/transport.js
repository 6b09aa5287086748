// @ts-check
// How requests reach the engine: here, by HTTP. The static build replaces this one file with one that asks a worker.

/**
 * @typedef {object} Status What the engine is doing, other than answering.
 * @property {string} text
 * @property {number} [done] With `total`, how far it has got in starting.
 * @property {number} [total]
 * @property {boolean} [isFailure]
 * @property {() => void} [retry] Without it, trying again reloads the page.
 * @property {{title: string, run: () => void}} [action] Something that can be done about it.
 */

/**
 * Called once. `report` takes each new status, and null when there is nothing to say.
 * @param {(status: Status | null) => void} report
 */
export const start = (report) => report(null);

/**
 * @param {string} path Such as "v1/rulesets".
 * @param {object | null} body Null for a GET.
 * @param {AbortSignal | undefined} signal
 * @param {string} accept
 * @param {string | null} token
 * @returns {Promise<Response>}
 */
export function send(path, body, signal, accept, token) {
  const headers = { accept, "content-type": "application/json", ...(token && { authorization: `Bearer ${token}` }) };
  return fetch(path, body ? { method: "POST", headers, signal, body: JSON.stringify(body) } : { headers, signal });
}
