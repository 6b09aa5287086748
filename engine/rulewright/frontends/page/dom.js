// Describes elements, and brings the page into line with a description. Text only ever goes in as text nodes,
// so nothing in a ruleset can act as HTML.

const ATTRIBUTES = ["class", "for", "list", "max", "min", "role", "sandbox", "step", "style", "title"];
const TYPED = ["value", "checked"];
const drawn = new WeakMap();

/** A description of an element. `tag` may have classes: "p.quiet". `properties.key` tells it from its siblings. */
export function h(tag, { key, ...properties } = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  return { name, key, properties: { class: classes.join(" ").trim() || null, ...properties }, children };
}

/** A real element, for a part that keeps its own state, such as the editor. It can stand among descriptions. */
export const el = (...description) => updated(null, h(...description));

/** Changes only what differs, so that focus, selection and scrolling stay where they are. */
export function fill(parent, ...children) {
  const old = new Map([...parent.childNodes].map((node) => [drawn.get(node)?.place, node]));
  const nodes = placed(children, "").map(([place, child]) =>
    child instanceof Node ? child : updated(old.get(place), child, place),
  );
  const kept = new Set(nodes);
  for (const node of [...parent.childNodes]) if (!kept.has(node)) node.remove();
  let next = parent.firstChild;
  for (const node of nodes) {
    if (node === next) next = next.nextSibling;
    else parent.insertBefore(node, next);
  }
  return parent;
}

/** A child is known by its key, or else by its position, in which one that is left out still counts. */
function placed(children, within) {
  return children.flatMap((child, at) => {
    if (Array.isArray(child)) return placed(child, `${within}${at}.`);
    return child || child === 0
      ? [[`${within}${child.key === undefined ? at : `=${child.key}`} ${child.name}`, child]]
      : [];
  });
}

function updated(node, child, place) {
  if (typeof child !== "object") {
    node ??= document.createTextNode("");
    if (node.data !== String(child)) node.data = child;
    drawn.set(node, { place });
    return node;
  }
  node ??= document.createElement(child.name);
  const [before, now] = [drawn.get(node)?.properties ?? {}, child.properties];
  for (const name of Object.keys({ ...before, ...now })) {
    if (!TYPED.includes(name) && before[name] !== now[name]) setProperty(node, name, now[name] ?? null);
  }
  fill(node, ...child.children);
  // These are held against the element itself, which the user changes; and last, since a menu needs its options.
  for (const name of TYPED)
    if (now[name] !== undefined && String(node[name]) !== String(now[name])) node[name] = now[name];
  drawn.set(node, { place, properties: now });
  return node;
}

function setProperty(node, name, value) {
  const isAttribute = name.includes("-") || ATTRIBUTES.includes(name);
  if (value === null && !name.startsWith("on")) node.removeAttribute(name);
  else if (isAttribute) node.setAttribute(name, value);
  else node[name] = value;
}
