// Plays fights, and adds up how they went: the counterpart of analysis/fights/plain.py and tally.py.

/**
 * @typedef {object} Entrant
 * @property {Character} who
 * @property {number} side
 * @property {number} arrives
 * @property {Value[]} sheet
 * @property {FeatureList} list
 * @property {Instance[]} held
 * @property {[number, string | number][]} resources each an instance's position and a slot, or -1 and a field's number
 * @property {number[]} [amounts] of their resources, as they come afresh
 * @property {boolean} carried they come as the fight before left them
 *
 * @typedef {object} Stage a fight, as `translation.py` sends it
 * @property {Entrant[]} entrants
 * @property {Side[]} sides
 * @property {number} rounds
 * @property {Partial<typeof clock>} clock
 * @property {boolean} rollsOrder
 * @property {boolean} hasActed
 * @property {number | null} before
 * @property {{ scene: number, dice: number[], answers: Map<string, Value[]> } | null} opening
 * @property {number} watching
 * @property {Value[]} options
 */

/** The sums of one stage's fights. */
class Tally {
  /** @param {Stage} stage */
  constructor({ entrants, sides }) {
    /** A digit for each fight, for each side and then for a draw and for undecided: 1 if that is how it ended. */
    this.ended = [...sides, 0, 0].map(() => "");
    this.losses = sides.map(() => new Map());
    this.rounds = new Map();
    /** @type {Map<Value, number>[]} */
    this.watched = [];
    /** By the question's number. @type {Map<number, Map<Value, number>>} */
    this.asked = new Map();
    this.uncredited = 0;
    this.turns = 0;
    this.dice = 0;
    this.accounts = entrants.map(({ resources }) =>
      Object.assign(new Account(), { spent: resources.map(() => 0), atStart: [0, 0, 0, ...resources.map(() => 0)] }),
    );
  }
}

/** @type {Value[]} */
let options = [];
/** @type {Tally} */
let tally;
let questionsAsked = 0;
/** The work of the request so far, by which Python sizes the next. */
let effort = 0;
/** By question, the answers that a paused run had been given. @type {Map<string, Value[]> | null} */
let scripted = null;

/** @param {Map<Value, number>} table @param {Value} key */
function countIn(table, key) {
  table.set(key, (table.get(key) ?? 0) + 1);
}

/** @param {number} question @param {Value} answer */
function answered(question, answer) {
  questionsAsked++;
  if (!tally.asked.has(question)) tally.asked.set(question, new Map());
  countIn(tally.asked.get(question) ?? fault(), answer);
  return answer;
}

/** The name of whoever a question counts as being put to. @param {Value} who */
const asker = (who) => (who !== null && known.get(asText(who))?.present ? asText(who) : turn?.name);

/** One part of a turn, with the limits of a run. @template Result
 * @param {(who: Character) => Result} part @param {Character} who @param {boolean} isTheirTurn */
function run(part, who, isTheirTurn) {
  work = LIMITS.work;
  depth = 1;
  inHand = turn = who;
  if (isTheirTurn) causes.push(who);
  const result = part(who);
  effort += LIMITS.work - work;
  if (touched.length) settle();
  if (isTheirTurn) causes.pop();
  return result;
}

/** @param {Character} who */
const roundEnds = (who) => raise(who, ROUND_END, NO_FIELDS);
/** @param {Character} who */
const rollFor = (who) => run(initiative, who, false);

/** @param {Character} who @param {number} event */
const awaits = (who, event) => TRIGGERS[event] || (who.list.hears | who.hears | who.endsAt) & (1 << event);

/** Whether an end of their turn can have anything to do. @param {Character} who @param {number} event */
const isStirredBy = (who, event) => who.timed || who.sourceOf || placed || (event >= 0 && awaits(who, event));

/** What is left of a turn that has started. @param {Character} who @param {boolean} hasActed */
function finishTurn(who, hasActed) {
  if (!hasActed && !isOut(who)) {
    tally.turns++;
    run(tactics, who, true);
  }
  if (sidesStanding > 1 && isStirredBy(who, TURN_END)) run(turnEnds, who, true);
}

/** @param {Character[]} seats @param {number} from */
function takeTurns(seats, from) {
  for (let seat = from; seat < seats.length && sidesStanding > 1; seat++) {
    const who = seats[seat];
    const out = isOut(who);
    if (isStirredBy(who, out ? -1 : TURN_START)) run(out ? turnPasses : turnStarts, who, true);
    if (!out && sidesStanding > 1) finishTurn(who, false);
  }
}

/** Returns how many rounds it took. @param {Stage} stage */
function playRounds(stage) {
  const { inRound, dayBegan } = clock;
  const ended = roundsEnded();
  const someArrive = cast.some((who) => who.arrives);
  if (stage.rollsOrder && !clock.round && sidesStanding > 1) rollOrder(rollFor);
  let round = 0;
  while (round < stage.rounds && sidesStanding > 1) {
    const number = ended + ++round;
    if (round === 1 && inRound) {
      if (clock.turn) finishTurn(clock.turn, stage.hasActed);
      takeTurns(clock.seats ?? cast, clock.seated);
    } else {
      if (RULES.reorders && number > 1) rollOrder(rollFor);
      if (placed || someArrive) run(() => roundStarts(number), cast[0], false);
      takeTurns(cast, 0);
    }
    if (sidesStanding > 1) for (const who of cast) if (awaits(who, ROUND_END)) run(roundEnds, who, false);
    if (sidesStanding > 1 && RULES.day && (number - dayBegan) % RULES.day === 0) {
      run(() => emittingToAll(DAY_START, NO_FIELDS), cast[0], false);
    }
  }
  return round;
}

/** @type {(entrant: Entrant) => number[]} */
const resourcesOf = ({ who, resources }) =>
  resources.map(([position, slot]) => amountOf(position < 0 ? sheetOf(who)[+slot] : who.features[position].fields[slot]));

/** Sets these characters in order, ready to be tallied.
 * @param {Stage} stage @param {Entrant[]} entrants @param {Tally} into @param {boolean} afresh */
function seat(stage, entrants, into, afresh) {
  tally = into;
  options = stage.options;
  for (const one of stage.sides) one.standing = 0;
  sidesStanding = 0;
  for (const { who, side, carried, arrives, sheet, list, held } of entrants) {
    who.present = true;
    who.side = stage.sides[side];
    who.stands = who.fell = false;
    touch(who);
    if (carried && !afresh) continue;
    who.arrives = arrives;
    setSheet(who, sheet);
    setFeatures(who, list);
    if (held !== who.held || who.timed) setHeld(who, held.length ? held.map((one) => (one.rounds ? one.copy() : one)) : held);
  }
  setOrder(entrants.map((entrant) => entrant.who));
  work = LIMITS.work;
  for (let at = 0; at < entrants.length; at++) {
    const entrant = entrants[at];
    const { who, carried } = entrant;
    const { atStart } = (who.account = into.accounts[stage.entrants === entrants ? at : stage.entrants.indexOf(entrants[at])]);
    atStart[0] += Math.max(0, (who.health = amountOf(healthLeft(who))));
    atStart[1] += amountOf(healthFull(who));
    atStart[2] += +(isDefeated(who) && !who.arrives);
    const amounts = carried && !afresh ? resourcesOf(entrant) : (entrant.amounts ??= resourcesOf(entrant));
    for (let number = 0; number < amounts.length; number++) atStart[3 + number] += amounts[number];
  }
  settle();
}

/** Whether the winner is among those who are carried on. @param {Stage} stage @param {Tally} into @param {boolean} afresh */
function playFight(stage, into, afresh) {
  const { entrants, sides, opening } = stage;
  const diceBefore = diceRolled;
  uncredited = 0;
  seat(stage, entrants, into, afresh);
  Object.assign(clock, stage.clock);
  if (opening) {
    entered = opening.dice.slice().reverse();
    scripted = new Map([...opening.answers].map(([name, answers]) => [name, answers.slice()]));
    run(SCENES[opening.scene], clock.turn ?? cast[0], clock.turn !== null);
    [entered, scripted] = [[], null];
  }
  countIn(into.rounds, playRounds(stage));
  const ending = sidesStanding === 1 ? sides.findIndex((one) => one.standing) : sides.length + +(sidesStanding > 1);
  for (let at = 0; at < into.ended.length; at++) into.ended[at] += at === ending ? "1" : "0";
  const losses = sides.map(() => 0);
  for (const { who, side } of entrants) if (!who.stands) losses[side]++, who.account.out++;
  losses.forEach((lost, at) => countIn(into.losses[at], lost));
  if (sidesStanding < 2 && RULES.hasAfter) for (const who of cast) if (!who.arrives) run(afterwards, who, false);
  for (const who of cast) {
    const gone = isOut(who) && !who.arrives;
    who.account.fell += +who.fell;
    who.account.gone += +gone;
    who.account.through += gone ? "0" : "1";
  }
  work = LIMITS.work;
  const rolled = diceRolled;
  Object.values(SCENES[stage.watching]()).forEach((value, at) => countIn((into.watched[at] ??= new Map()), value));
  if (diceRolled > rolled) fault();
  into.uncredited += uncredited;
  into.dice += diceRolled - diceBefore;
  return entrants.some(({ side, carried }) => carried && side === ending);
}

/** Returns how many of its fights were reached.
 * @param {Stage[]} stages @param {Tally[]} tallies @param {Tally[]} unheeded for what happens between fights */
function playDay(stages, tallies, unheeded) {
  while (kept.length) kept.pop().fields = kept.pop();
  for (let at = 0; at < stages.length; at++) {
    const stage = stages[at];
    if (stage.before !== null) {
      seat(stage, stage.entrants.filter((one) => one.carried), unheeded[at], at === 0);
      Object.assign(clock, stage.clock);
      run(SCENES[stage.before], cast[0], false);
    }
    const won = playFight(stage, tallies[at], at === 0 && stage.before === null);
    if (!won || at + 1 === stages.length) return at + 1;
    tally = unheeded[at];
    stage.entrants.forEach(({ who }, seat) => (who.account = tally.accounts[seat]));
    for (const { who, carried } of stage.entrants) if (!carried) run(leave, who, false);
    run(() => emittingToAll(COMBAT_END, NO_FIELDS), cast[0], false);
  }
  return 0;
}

/** @param {any} sent @returns {Stage} */
function stageFrom(sent) {
  const stage = decode(sent);
  stage.sides = stage.sides.map((/** @type {string | null} */ name) => new Side(name));
  for (const entrant of stage.entrants) {
    /** @type {Instance[]} */
    const all = entrant.held.map((/** @type {Value} */ one) =>
      Object.assign(new Instance(KINDS[one.kind], one.number, one.fields), one, { kind: KINDS[one.kind], sustainedBy: KINDS[one.sustainedBy] ?? null, isOriginal: true }),
    );
    entrant.list = new FeatureList(all.filter((one) => one.kind.isFeature));
    entrant.held = all.filter((one) => !one.kind.isFeature);
  }
  return stage;
}

/** The stages of the last request that had any. @type {Stage[]} */
let stagesInHand = [];

function dismissAll() {
  for (const who of known.values()) if (who.present) dismiss(who);
}

/** @param {number[]} seedWords @param {number} first @param {number} stop
 * @returns {{ tallies: Tally[], played: number, reason: string | null }} */
function playRange(seedWords, first, stop) {
  const [tallies, unheeded] = [0, 1].map(() => stagesInHand.map((stage) => new Tally(stage)));
  const key = Int32Array.of(0, ...seedWords);
  dismissAll();
  [entered, scripted, causes.length] = [[], null, 0];
  for (let number = first; number < stop; number++) {
    key[0] = number;
    seed(key);
    try {
      if (stagesInHand.length > 1 || stagesInHand[0].before !== null) dismissAll();
      for (const missed of tallies.slice(playDay(stagesInHand, tallies, unheeded))) {
        missed.ended = missed.ended.map((digits) => `${digits}0`);
        for (const account of missed.accounts) account.through += 0;
      }
    } catch (thrown) {
      // That fight is already in the sums, so those before it are played again.
      const reason = typeof thrown === "string" ? thrown : thrown instanceof RangeError ? "limit" : "fault";
      return { ...playRange(seedWords, first, number), reason };
    }
  }
  return { tallies, played: stop - first, reason: null };
}

/** Plays the fights that are asked for, up to the first that it must give up. @param {string} text */
function respond(text) {
  const request = JSON.parse(text);
  if (request.stages) {
    dismissAll();
    stagesInHand = request.stages.map(stageFrom);
  }
  effort = 0;
  const played = playRange(request.seed, request.first, request.stop);
  /** @param {Instance} one */
  const sent = (one) => ({ ...one, kind: one.kind.number, sustainedBy: one.sustainedBy?.number ?? null });
  const last = request.sheets ? cast.map((who) => ({ who, sheet: sheetOf(who), held: allHeldBy(who).map(sent) })) : null;
  return JSON.stringify(encode({ ...played, effort, last }));
}
