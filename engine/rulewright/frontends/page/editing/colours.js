// Cuts YAML into coloured pieces. Only the look depends on this, so it goes by lines and never fails.

const VERBS =
  /^(set|if|then|else|match|cases|repeat|while|for_each|do|lookup|call|ask|say|require|stop|apply|remove|emit)$/;
const PROSE = /^(name|description|note|label|title|author|say|ask|message|explain|text)$/;
const LINE = /^( *(?:- +)*)(?:([^\s#"'{[][^#]*?|"[^"]*"|'[^']*')(:(?= |$)))?(.*)$/s;
const TOKEN =
  /(?<dice>\b\d*d(?:\d+|%|F\b)[\w!]*)|(?<number>\b\d+(?:\.\d+)?\b)|(?<key>\b\w+(?=: ))|(?<word>\b(?:and|or|not|in|if|else|for|true|false|none)\b)|\w+|[^\w]/gs;

const formula = (text) =>
  [...text.matchAll(TOKEN)].map((found) => [found[0], Object.keys(found.groups).find((kind) => found.groups[kind])]);
const prose = (text) => text.split(/(\{[^{}]*\})/).flatMap((part, at) => (at % 2 ? formula(part) : [[part, "prose"]]));

/** For each line, its [text, colour] pieces. */
export function coloured(lines) {
  let proseUnder = Infinity;
  return lines.map((line) => {
    if (line.search(/\S|$/) > proseUnder || !line.trim()) return prose(line);
    const [, lead, key = "", colon = "", rest] = line.match(LINE);
    const [, value, comment] = rest.match(/^( *"(?:[^"\\]|\\.)*"| *'[^']*'|.*?)((?:(?:^| +)#.*)?)$/s);
    proseUnder = PROSE.test(key) && value.trim() && !/^ *\{.*: /.test(value) ? lead.length : Infinity;
    return [
      [lead],
      [key, VERBS.test(key) ? "verb" : "key"],
      [colon],
      ...(proseUnder < Infinity ? prose : formula)(value),
      [comment, "comment"],
    ];
  });
}
