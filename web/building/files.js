// The build holds files in memory, by path, and writes nothing until it has them all.

import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** @typedef {Record<string, Uint8Array | string>} Files */

export class BuildError extends Error {}

/** @param {...(Uint8Array | string)} parts */
export const digestOf = (...parts) =>
  parts
    .reduce((hash, each) => hash.update(each), createHash("sha256"))
    .digest("hex")
    .slice(0, 16);

/** @param {Files} files */
export const digestOfAll = (files) => digestOf(...Object.entries(files).flat());

/**
 * @param {string} folder
 * @returns {Record<string, Uint8Array>}
 */
export function readFolder(folder) {
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" }).map((each) => each.replaceAll("\\", "/"));
  const files = paths.filter((each) => !/(^|\/)(__pycache__\/|\.)/.test(each) && statSync(join(folder, each)).isFile());
  return Object.fromEntries(files.sort().map((each) => [each, readFileSync(join(folder, each))]));
}

/** @type {<Contents>(folder: string, files: Record<string, Contents>) => Record<string, Contents>} */
export const under = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([path, contents]) => [`${folder}/${path}`, contents]));

/** @param {Record<string, unknown>} constants */
export const moduleOf = (constants) =>
  Object.entries(constants)
    .map(([name, value]) => `export const ${name} = ${value instanceof RegExp ? value : JSON.stringify(value)};\n`)
    .join("");

/**
 * @param {string} folder What the last build wrote there goes first. Anything else, such as a CNAME, stays.
 * @param {Files} files
 */
export function writeFolder(folder, files) {
  for (const each of new Set(Object.keys(files).map((path) => path.split("/")[0])))
    rmSync(join(folder, each), { recursive: true, force: true });
  for (const [path, contents] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), contents);
  }
}
