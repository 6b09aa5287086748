// Turns, rounds and the timers that run on them: the counterpart of characters/turns.py and waiting.py.

/** @typedef {{ bearer: Character, instances: Instance[] }} Timers */

/** An encounter's clock. A fight keeps its own count of rounds, and only takes up where this stands. */
const clock = {
  round: 0,
  seated: 0,
  inRound: false,
  /** @type {Character | null} */
  turn: null,
  dayBegan: 0,
  /** The order of the round under way, where that is not the cast's. @type {Character[] | null} */
  seats: null,
};
const roundsEnded = () => clock.round - +clock.inRound;
/** @type {Timers[]} */
const NO_TIMERS = [];

/** @param {(instance: Instance) => boolean} test @returns {Timers[]} */
function timersWhere(test) {
  const found = [];
  for (const bearer of cast) {
    if (!bearer.timed) continue;
    let instances = null;
    for (const each of bearer.held) if (each.rounds && test(each)) (instances ??= []).push(each);
    if (instances) found.push({ bearer, instances });
  }
  return found;
}

/** Those that run on a character's turns as a source. @param {Character} who */
function lentTimers(who) {
  return RULES.countsOnSources && who.sourceOf ? timersWhere((each) => each.source === who && each.kind.onSource) : NO_TIMERS;
}

/** All that run on a character's turns. @param {Character} who */
function timersOf(who) {
  const lent = lentTimers(who);
  if (!who.timed) return lent;
  const instances = who.held.filter((each) => each.rounds && each.place === null && !(each.source && each.kind.onSource));
  const own = lent.find((each) => each.bearer === who);
  own?.instances.push(...instances);
  return own || !instances.length ? lent : [...lent, { bearer: who, instances }];
}

/** @param {Character | ""} place */
const timersAfter = (place) => (placed && RULES.countsOnSources ? timersWhere((each) => each.place === place) : NO_TIMERS);

/** @param {Timers[]} timers */
function begin(timers) {
  for (const { instances } of timers) for (const each of instances) each.begun = true;
}

/** @param {Timers[]} timers @param {boolean} atStart */
function countDown(timers, atStart) {
  for (const { bearer, instances } of timers) {
    /** @type {Instance[]} */
    const ending = [];
    for (let at = 0; at < bearer.held.length; at++) {
      const each = bearer.held[at];
      if (!each.begun || !each.rounds || each.kind.expiresAtStart !== atStart || positionIn(instances, each) < 0) continue;
      each.begun = false;
      if (each.rounds > 1) each.rounds--;
      else ending.push(each);
    }
    if (ending.length) hold(bearer, without(bearer, (each) => ending.includes(each)), EXPIRED);
  }
}

/** @param {Timers[]} timers */
function wholeTurn(timers) {
  if (!timers.length) return;
  begin(timers);
  countDown(timers, true);
  countDown(timers, false);
}

/** The same as `timersOf` finds, with no list made. @param {Character} who @param {(instance: Instance) => void} visit */
function forTimersOf(who, visit) {
  for (let at = 0; who.timed && at < who.held.length; at++) {
    const each = who.held[at];
    if (each.rounds && each.place === null && !(each.source && each.kind.onSource)) visit(each);
  }
  for (let seat = 0, left = RULES.countsOnSources ? who.sourceOf : 0; left && seat < cast.length; seat++) {
    const { held } = cast[seat];
    for (let at = 0; at < held.length; at++) {
      if (held[at].source !== who) continue;
      left--;
      if (held[at].rounds && held[at].kind.onSource) visit(held[at]);
    }
  }
}

/** Usually nothing ends, and then the order does not matter. @param {Character} who @param {boolean} atStart */
function runDown(who, atStart) {
  let ends = false;
  forTimersOf(who, (each) => (ends ||= each.begun && each.kind.expiresAtStart === atStart && each.rounds === 1));
  if (ends) return countDown(timersOf(who), atStart);
  forTimersOf(who, (each) => {
    if (each.begun && each.kind.expiresAtStart === atStart) (each.begun = false), each.rounds--;
  });
}

/** @param {Character} who */
function turnStarts(who) {
  forTimersOf(who, (each) => (each.begun = true));
  raise(who, TURN_START, NO_FIELDS);
  runDown(who, true);
}

/** @param {Character} who */
function turnEnds(who) {
  if (!isOut(who)) raise(who, TURN_END, NO_FIELDS);
  runDown(who, false);
  if (placed) wholeTurn(timersAfter(who));
}

/** For someone who is out when their seat comes up. @param {Character} who */
function turnPasses(who) {
  if (who.sourceOf || placed) wholeTurn([...lentTimers(who), ...timersAfter(who)]);
}

/** @param {number} round */
function roundStarts(round) {
  for (const who of cast) {
    if (who.arrives && who.arrives <= round) {
      who.arrives = 0;
      touch(who);
    }
  }
  wholeTurn(timersAfter(""));
}

/** For each side, the first who is not defeated, or else the first. */
function leaders() {
  /** @type {Character[]} */
  const found = [];
  for (let seat = 0; seat < cast.length; seat++) {
    const who = cast[seat];
    let at = 0;
    while (at < found.length && found[at].side !== who.side) at++;
    if (at === found.length || (isDefeated(found[at]) && !isDefeated(who))) found[at] = who;
  }
  return found;
}

/** @param {(who: Character) => Rational} rollFor */
function rollOrder(rollFor) {
  const rollers = RULES.bySide ? leaders() : cast.slice();
  for (let at = 0; at < rollers.length; at++) rollers[at].rolled = rollFor(rollers[at]);
  sortedIn(rollers, (one, other) => compare(other.rolled, one.rolled));
  if (!RULES.bySide) return setOrder(rollers);
  const order = [];
  for (let at = 0; at < rollers.length; at++) {
    for (let seat = 0; seat < cast.length; seat++) if (cast[seat].side === rollers[at].side) order.push(cast[seat]);
  }
  setOrder(order);
}

/** @param {Value} value @param {Character} who @returns {Value} */
function forgetting(value, who) {
  if (Array.isArray(value)) return value.filter((each) => each !== who).map((each) => forgetting(each, who));
  if (!isRecord(value)) return value === who ? null : value;
  return Object.fromEntries(Object.keys(value).map((slot) => [slot, forgetting(value[slot], who)]));
}

/** @type {(value: Value, who: Character) => boolean} */
const names = (value, who) => value === who || ((Array.isArray(value) || isRecord(value)) && Object.values(value).some((each) => names(each, who)));

/** @param {Character} who */
function dismiss(who) {
  setFeatures(who, NO_FEATURES);
  setHeld(who, []);
  who.present = false;
}

/** Between rounds, takes someone out of the cast, and out of all that names them. @param {Character} who */
function leave(who) {
  /** @param {Instance} instance */
  function needs({ sustainedBy, source, fields, kind }) {
    if (sustainedBy && source === who) return true;
    try {
      return !recordFrom(forgetting(fields, who), kind.fields);
    } catch {
      return true;
    }
  }
  /** @param {Instance} instance */
  const concerns = (instance) => instance.source === who || instance.place === who || (instance.kind.mayName && names(instance.fields, who));

  setHeld(who, who.held.filter((each) => !(concerns(each) && needs(each))));
  endAll((each) => concerns(each) && needs(each));
  const place = cast[cast.indexOf(who) - 1] ?? "";
  setOrder(cast.filter((each) => each !== who));
  dismiss(who);
  for (const bearer of cast) {
    if (RULES.sheetsMayName && names(sheetOf(bearer), who)) setSheet(bearer, sheetOf(bearer).map((value) => forgetting(value, who)));
    const freed = (/** @type {Instance} */ old) => {
      const each = old.copy();
      if (each.rounds && (each.place === who || (each.place === null && each.source === who && each.kind.onSource))) each.place = place;
      if (each.source === who) each.source = null;
      each.fields = forgetting(each.fields, who);
      return each;
    };
    const left = (/** @type {Instance[]} */ held) => held.filter((each) => !(concerns(each) && needs(each))).map(freed);
    if (bearer.features.some(concerns)) setFeatures(bearer, new FeatureList(left(bearer.features)));
    if (bearer.held.some(concerns)) setHeld(bearer, left(bearer.held));
    touch(bearer);
  }
}

// The rest moves the clock, for the action that a fight is played on from, and for time between fights.

function startTurn() {
  const who = (clock.seats ?? cast)[clock.seated++];
  clock.turn = unlessOut(who);
  (clock.turn ? turnStarts : turnPasses)(who);
}

function endTurn() {
  if (clock.turn) turnEnds(clock.turn);
  clock.turn = null;
}

function openRound() {
  clock.inRound = true;
  roundStarts(++clock.round);
}

function closeRound() {
  Object.assign(clock, { inRound: false, seated: 0, seats: null });
  const dawns = RULES.day && (clock.round - clock.dayBegan) % RULES.day === 0;
  for (const who of cast) raise(who, ROUND_END, NO_FIELDS);
  if (dawns) for (const who of cast) raise(who, DAY_START, NO_FIELDS);
}

const allAreGone = () => cast.every((who) => isOut(who) && !who.arrives);

function seekTurn() {
  while (!clock.turn && (clock.inRound || !allAreGone())) {
    if ((work -= 20) < 0) overLimit();
    if (!clock.inRound && RULES.reorders && clock.round) rollOrder(initiative);
    (!clock.inRound ? openRound : clock.seated < cast.length ? startTurn : closeRound)();
  }
}

function nextTurn() {
  if (allAreGone()) fault();
  endTurn();
  seekTurn();
}

/** Whoever has the turn, unless they are out or have no foe left. */
const acting = () => (clock.turn && !isOut(clock.turn) && foes(clock.turn).length ? clock.turn : null);
const isInTurn = () => clock.turn !== null;

/** @param {number} some */
function wholeTurns(some) {
  for (; some > 0; some--) {
    startTurn();
    endTurn();
  }
}

/** From here to the same point of the next round. @param {boolean} inTurn */
function oneRound(inTurn) {
  const { inRound, seated } = clock;
  const seat = !inTurn ? seated : clock.turn ? cast.indexOf(clock.turn) : seated - 1;
  if (inRound) endTurn();
  else openRound();
  wholeTurns(cast.length - seated);
  closeRound();
  if (!inRound) return;
  openRound();
  wholeTurns(seat);
  if (inTurn) startTurn();
}

/** A round that only ran timers down is followed by more of the same, which are skipped.
 * @param {number} rounds @param {boolean} inTurn */
function wait(rounds, inTurn) {
  while (rounds > 0) {
    const before = cast.map((who) => ({ who, sheet: sheetOf(who), held: allHeldBy(who).map((each) => each.copy()) }));
    const [noise, turnWas] = [diceRolled + questionsAsked, clock.turn];
    if ((work -= 100 * cast.length) < 0) overLimit();
    oneRound(inTurn);
    let skipped = noise === diceRolled + questionsAsked && clock.turn === turnWas && !cast.some((who) => who.arrives) ? rounds - 2 : 0;
    const intoDay = RULES.day && (roundsEnded() - clock.dayBegan) % RULES.day;
    if (RULES.day) skipped = Math.min(skipped, intoDay ? RULES.day - intoDay - 1 : 0);
    const running = [];
    for (const { who, sheet, held } of skipped > 0 ? before : []) {
      if (allHeldBy(who).length !== held.length || !identical(sheet, sheetOf(who))) skipped = 0;
      for (const [at, now] of skipped > 0 ? allHeldBy(who).entries() : []) {
        if (now.rounds && now.rounds === held[at].rounds - 1) running.push(now), held[at].rounds--;
        if (!haveSameParts(now.copy(), held[at], identical)) skipped = 0;
      }
    }
    skipped = Math.max(0, Math.min(skipped, ...running.map((each) => each.rounds - 2)));
    for (const each of running) each.rounds -= skipped;
    clock.round += skipped;
    rounds -= 1 + skipped;
  }
}
