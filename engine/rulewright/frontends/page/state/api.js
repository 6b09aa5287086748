// Requests to the server. `rules` is either {ruleset: id} or a draft's {source: text}.

import { send as transport } from "./transport.js";

export const TOKEN = "rulewright.token";
const LINES = "application/x-ndjson";

const send = (path, body, signal, accept) => transport(path, body, signal, accept, sessionStorage.getItem(TOKEN));

/** A transport may have words of its own for what went wrong. */
function unanswered(cause) {
  if (cause?.code === "offline") throw cause;
  throw Object.assign(new Error("The server did not answer. Is it still running?"), { code: "offline" });
}

function refusal({ code, message, problems: [first] }) {
  // The terminal's way of showing a place is put into words.
  const isPlaced = first && message.startsWith(`${first.file}:${first.line}`);
  const text = isPlaced
    ? `${first.file}, line ${first.line}: ${first.message}${first.hint ? `; ${first.hint}` : ""}`
    : message;
  return Object.assign(new Error(text.replace(/^[a-z](?=[a-z]* )/, (letter) => letter.toUpperCase())), { code });
}

export async function request(path, body, signal) {
  const response = await send(path, body, signal, "application/json").catch(unanswered);
  const reply = await response.json().catch(unanswered);
  if (!response.ok) throw refusal(reply.error);
  return reply;
}

/** For long work, whose reply is a line of JSON for each step of progress, and then one for the result. */
export async function requestWithProgress(path, body, signal, onprogress) {
  const response = await send(path, body, signal, LINES).catch(unanswered);
  if (!response.ok) throw refusal((await response.json().catch(unanswered)).error);
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = ""; ;) {
    const { done, value } = await reader.read().catch(unanswered);
    if (done) unanswered();
    const lines = (rest + value).split("\n");
    rest = lines.pop();
    for (const { progress, result, error } of lines.filter(Boolean).map((line) => JSON.parse(line))) {
      if (error) throw refusal(error);
      if (result) return result;
      onprogress(progress);
    }
  }
}

export const describe = (rules, signal) =>
  "source" in rules
    ? request("v1/drafts/describe", rules, signal)
    : request(`v1/rulesets/${encodeURIComponent(rules.ruleset)}`, null, signal);

/** `subject` is "procedures/NAME" or "tables/NAME", and `verb` is "run" or "odds". */
export function ask(rules, subject, verb, body, signal) {
  const [kind, name] = subject.split("/");
  const action = verb === "run" && kind === "tables" ? "roll" : verb;
  if ("source" in rules)
    return request(
      `v1/drafts/${action}`,
      { ...rules, [action === "roll" ? "table" : "procedure"]: name, ...body },
      signal,
    );
  return request(
    `v1/rulesets/${encodeURIComponent(rules.ruleset)}/${kind}/${encodeURIComponent(name)}/${action}`,
    body,
    signal,
  );
}
