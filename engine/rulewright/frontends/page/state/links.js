// @ts-check
// A draft, or a fight with its draft, packed into a link's fragment, which no server ever sees.

import { isRecord } from "./inputs.js";

/** @import { Fight } from "./shapes.js" */

/**
 * @typedef {object} Shared
 * @property {string} [source] A draft's text.
 * @property {string[]} [under] The served rulesets that the fight is played under, beneath any draft.
 * @property {string} [name] The fight's.
 * @property {Fight} [fight]
 */

const FORMAT = 1;
const MOST_BYTES = 1_000_000;
const TOO_LARGE = "more than 1 MB, which is too much for a link. Send it as a file instead.";

/** @param {Shared} shared */
export async function linkFor(shared) {
  const whole = new Blob([JSON.stringify({ format: FORMAT, ...shared })]);
  if (whole.size > MOST_BYTES) throw new Error(`This is ${TOO_LARGE}`);
  // Gzip has a checksum, so a link that has been cut short or changed cannot pass for another rule.
  const packed = await new Response(whole.stream().pipeThrough(new CompressionStream("gzip"))).arrayBuffer();
  const text = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(""));
  return new URL(`#shared/${text.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`, location.href).href;
}

/**
 * @param {string} text What follows "#shared/".
 * @returns {Promise<Shared>}
 */
export async function unpacked(text) {
  let size = 0;
  const limited = new TransformStream({
    transform(chunk, out) {
      if ((size += chunk.length) > MOST_BYTES) throw new RangeError();
      out.enqueue(chunk);
    },
  });
  let shared;
  try {
    // A sentence may have left its full stop or bracket on the end.
    const base64 = text
      .replace(/[^\w-]+$/, "")
      .replaceAll("-", "+")
      .replaceAll("_", "/");
    const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
    shared = await new Response(
      new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")).pipeThrough(limited),
    ).json();
  } catch {
    if (size > MOST_BYTES) throw new Error(`This link unpacks to ${TOO_LARGE}`);
  }
  if (shared?.format > FORMAT) throw new Error("This link was made by a newer Rulewright than this one.");
  const isFight =
    isRecord(shared?.fight?.sides) &&
    Array.isArray(shared.fight.day ?? []) &&
    Array.isArray(shared.under) &&
    typeof shared.name === "string";
  const isDraft = typeof shared?.source === "string";
  if (!(shared?.fight ? isFight && (isDraft || shared.source === undefined) : isDraft))
    throw new Error(
      "This link has been cut short or changed, so it cannot be opened. Ask for it again, or for the file.",
    );
  return shared;
}
