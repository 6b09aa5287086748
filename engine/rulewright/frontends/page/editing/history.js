// Undo and redo. The browser's own would lose its place whenever a press, a paste or another tab changes the text.

const MOST = 200;
const PAUSE = 1000;

export function history(text) {
  const now = () => ({ value: text.value, selection: [text.selectionStart, text.selectionEnd] });
  let [states, at, last] = [[now()], 0, {}];
  return {
    clear: () => void ([states, at, last] = [[now()], 0, {}]),
    /** Undo goes back to where the cursor was just before the edit. Moving it ends a run of typing. */
    noteSelection() {
      if (String(now().selection) !== String(states[at].selection)) last = {};
      states[at] = now();
    },
    /** Typing of one `kind`, with no pause, is undone as one. */
    record(kind) {
      const goesOn =
        /^(insertText|insertComposition|deleteContent)/.test(kind) &&
        kind === last.kind &&
        Date.now() - last.time < PAUSE;
      states = [...states.slice(0, goesOn ? at : at + 1), now()].slice(-MOST);
      [at, last] = [states.length - 1, { kind, time: Date.now() }];
    },
    travel(step) {
      if (!states[at + step]) return false;
      [at, last] = [at + step, {}];
      text.value = states[at].value;
      text.setSelectionRange(...states[at].selection);
      return true;
    },
  };
}
