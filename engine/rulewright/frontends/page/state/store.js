// The one store. Every view is drawn from it, and drawn again when it changes, here or in another tab.
// Each item has its own key in the browser's storage, and is read from there each time, so no tab holds an old copy.

const FORMAT = 1;
const parsed = new Map();
const unsaved = new Map();
const thisTab = new Map();
const listeners = [];
let isDue = false;

export const subscribe = (listener) => listeners.push(listener);

export function announce() {
  if (isDue) return;
  isDue = true;
  queueMicrotask(() => {
    isDue = false;
    for (const listener of listeners) listener();
  });
}

addEventListener("storage", announce);

/** Null if there is no such item, or if it cannot be read. */
export const get = (key) => unsaved.get(key) ?? stored(key);

function stored(key) {
  try {
    const text = localStorage.getItem(key);
    if (parsed.get(key)?.text !== text) parsed.set(key, { text, value: JSON.parse(text) });
    const { value } = parsed.get(key);
    return value?.format === FORMAT ? value : null;
  } catch {
    return null;
  }
}

export function set(key, value) {
  unsaved.set(key, { ...value, format: FORMAT });
  save();
}

export const change = (key, parts) => set(key, { ...get(key), ...parts });

export function remove(key) {
  unsaved.delete(key);
  if (stored(key)) localStorage.removeItem(key);
  save();
}

/** What does not fit stays in this tab, and is tried again at each change. */
function save() {
  for (const [key, value] of unsaved) {
    try {
      const old = localStorage.getItem(key);
      // Something damaged, or from a later version, is moved aside instead of being lost.
      if (old !== null && !stored(key)) localStorage.setItem(`unreadable.${key}.${Date.now()}`, old);
      const text = JSON.stringify(value);
      localStorage.setItem(key, text);
      parsed.set(key, { text, value });
      unsaved.delete(key);
    } catch {
      continue;
    }
  }
  announce();
}

export const unsavedKeys = () => [...unsaved.keys()];

export function keys(prefix) {
  const found = new Set(unsaved.keys());
  try {
    for (const key of Object.keys(localStorage)) found.add(key);
  } catch {
    // Storage is switched off, which the page says as soon as there is something to save.
  }
  return [...found].filter((key) => key.startsWith(prefix)).sort();
}

const TYPED = "rulewright.typed";

/** What has been typed into a form and not yet sent. It outlasts a change of view, and a reload. */
export function typed(form, start = {}) {
  const read = () => ({ ...start, ...get(TYPED)?.[form] });
  return {
    values: read(),
    change: (parts) => change(TYPED, { [form]: { ...get(TYPED)?.[form], ...parts } }),
    clear: () => change(TYPED, { [form]: undefined }),
  };
}

export function clearTyped(prefix) {
  set(TYPED, Object.fromEntries(Object.entries(get(TYPED) ?? {}).filter(([form]) => !form.startsWith(prefix))));
}

/** What belongs to this tab alone, and is no loss: which folds are open, what is being searched for. */
export const tab = {
  get: (name) => thisTab.get(name),
  set(name, value) {
    thisTab.set(name, value);
    announce();
  },
  clear(prefix) {
    for (const name of thisTab.keys()) if (name.startsWith(prefix)) tab.set(name, undefined);
  },
};

/** Sorts by age. */
export const newId = () => `${Date.now()}${Math.random().toString(36).slice(2, 6)}`;
