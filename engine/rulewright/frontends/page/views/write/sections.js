// Moves tables and characters between rulesets as text, so that the rest of a draft stays as it was typed.

const isContent = (line) => /^\s*[^\s#]/.test(line);
const indentOf = (line) => line.match(/^ */)[0].length;
const keyOf = (line) => line.match(/^ *["']?(.*?)["']?:(?: |$)/)?.[1];

/** The line after the last that belongs under line `at`. */
function endOf(lines, at) {
  const next = lines.findIndex((line, index) => index > at && isContent(line) && indentOf(line) <= indentOf(lines[at]));
  return lines.findLastIndex((line, index) => (next < 0 || index < next) && isContent(line)) + 1;
}

/** A top-level section: where it is, how far it is indented, and where each of its entries is, by name. */
function sectionOf(lines, name) {
  const start = lines.findIndex((line) => indentOf(line) === 0 && keyOf(line) === name);
  if (start < 0) return null;
  const end = endOf(lines, start);
  const inside = lines.map((_, at) => at).filter((at) => at > start && at < end && isContent(lines[at]));
  const indent = inside.length ? indentOf(lines[inside[0]]) : 2;
  const entries = inside
    .filter((at) => indentOf(lines[at]) === indent)
    .map((at) => [keyOf(lines[at]), [at, endOf(lines, at)]]);
  return { start, end, indent, entries: new Map(entries) };
}

const linesOf = (source) => source.trimEnd().split(/\r?\n/);

/** The names in a section of `imported` that `source` has too. */
export function repeatedNames(source, imported, name) {
  const [own, added] = [source, imported].map((text) => sectionOf(linesOf(text), name)?.entries ?? new Map());
  return [...added.keys()].filter((key) => own.has(key));
}

/** `source` with the entries of a section of `imported`. One of the same name is replaced, where it stands. */
export function withEntries(source, imported, name) {
  const [lines, from] = [linesOf(source), linesOf(imported)];
  const added = sectionOf(from, name);
  if (!added) return source;
  if (!sectionOf(lines, name)) lines.push("", `${name}:`);
  const { start } = sectionOf(lines, name);
  lines[start] = lines[start].replace(/: *\{ *\}/, ":");
  if (!/: *(#.*)?$/.test(lines[start]))
    throw new Error(
      `This draft's “${name}” is written on one line, so nothing can be added under it. Make a new draft instead.`,
    );
  for (const [key, range] of added.entries) {
    const own = sectionOf(lines, name);
    const [first, end] = own.entries.get(key) ?? [own.end, own.end];
    lines.splice(
      first,
      end - first,
      ...from.slice(...range).map((line) => line && " ".repeat(own.indent) + line.slice(added.indent)),
    );
  }
  return `${lines.join("\n")}\n`;
}

/** `source` with a whole section of `imported`, if it has none of that name. */
export function withSection(source, imported, name) {
  const [lines, from] = [linesOf(source), linesOf(imported)];
  const added = sectionOf(from, name);
  return added && !sectionOf(lines, name)
    ? `${[...lines, "", ...from.slice(added.start, added.end)].join("\n")}\n`
    : source;
}
