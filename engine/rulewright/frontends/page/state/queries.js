// What the server works out from the store: descriptions, odds, problems. A view asks for it each time that it is
// drawn, and a request goes out only when the question has changed, so an answer can never be for an older state.

import { announce } from "./store.js";

const queries = new Map();

/**
 * Gives {data, error, loading, progress}. While a new `question` loads, `data` is the last answer under that `name`.
 * `load` takes an abort signal and a function for progress. `delay` waits for typing to stop.
 */
export function query(name, question, load, delay = 0) {
  const key = JSON.stringify(question);
  const last = queries.get(name);
  if (last?.key === key) return Object.assign(last, { wanted: true });
  last?.stop();
  const controller = new AbortController();
  const report = (parts) => controller.signal.aborted || (Object.assign(asked, parts), announce());
  const start = async () => {
    try {
      report({
        data: await load(controller.signal, (progress) => report({ progress: { ...asked.progress, ...progress } })),
        loading: false,
      });
    } catch (error) {
      report({ error, loading: false });
    }
  };
  const timer = setTimeout(start, last ? delay : 0);
  const asked = {
    key,
    data: last?.data,
    loading: true,
    wanted: true,
    stop: () => (clearTimeout(timer), controller.abort()),
  };
  queries.set(name, asked);
  return asked;
}

/** For an answer that came with the reply to an action. */
export function answered(name, question, data) {
  queries.get(name)?.stop();
  queries.set(name, { key: JSON.stringify(question), data, loading: false, stop() {} });
}

/** Called after each drawing: work that no view asked for is stopped. */
export function stopUnwanted() {
  for (const asked of queries.values()) {
    if (asked.loading && !asked.wanted) {
      asked.stop();
      asked.key = null;
    }
    asked.wanted = false;
  }
}

/** Asks again for what failed, and for what a served file may have changed. */
export function refresh() {
  for (const [name, asked] of queries)
    if (asked.error || (name.startsWith("rulesets") && !asked.loading)) asked.key = null;
  announce();
}
