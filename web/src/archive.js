// Many files as one: a line of JSON that lists each one's path and size, and then their bytes. It is sent gzipped.

/** @typedef {Record<string, Uint8Array>} Files */

/** @param {Files} files */
export function pack(files) {
  const sizes = Object.entries(files).map(([path, bytes]) => [path, bytes.length]);
  return [new TextEncoder().encode(JSON.stringify(sizes) + "\n"), ...Object.values(files)];
}

/**
 * @param {Uint8Array} bytes
 * @returns {Files}
 */
export function unpack(bytes) {
  let at = bytes.indexOf(10) + 1;
  /** @type {[string, number][]} */
  const sizes = JSON.parse(new TextDecoder().decode(bytes.subarray(0, at)));
  return Object.fromEntries(sizes.map(([path, size]) => [path, bytes.subarray(at, (at += size))]));
}
