// Sends the outbox to the server, and takes in what other tabs and devices have saved.
import { merged } from "./merging.js";
import { inTurn, request, untilAnswered } from "./network.js";
import * as outbox from "./outbox.js";
import { same, state } from "./state.js";

const QUIET = 600;
const LONGEST_WAIT = 5_000;

/** Fires "change" when the outbox or an answer changes, and "outdated" when the page needs fetching again. */
export const saving = new EventTarget();

let timer;
let waitingSince = 0;

/** What a block's field should show. */
export const answerFor = block => (outbox.latestFor(block) ?? { value: state.answers[block] }).value ?? null;

export function edit(block, value, more) {
  if (!outbox.latestFor(block) && same(value, state.answers[block])) return;
  outbox.put(block, value, more);
  waitingSince ||= Date.now();
  clearTimeout(timer);
  timer = setTimeout(flush, Math.min(QUIET, waitingSince + LONGEST_WAIT - Date.now()));
  announce("change");
}

/** For an object whose parts merge with those saved elsewhere. */
export function editParts(block, value, clashes) {
  if (same(value, answerFor(block) ?? {})) return;
  edit(block, value, { from: state.answers[block] ?? {} });
  // From the first revision, the server answers with a conflict, and the student chooses.
  if (clashes) outbox.store(Object.assign(outbox.latestFor(block), { clashes, base: 0 }));
}

export function flush() {
  clearTimeout(timer);
  waitingSince = 0;
  return inTurn(sendAll);
}

/** Send until nothing is left that can be sent. Call it in turn. */
export async function sendAll() {
  for (let batch; (batch = nextBatch()); ) settle(batch, await untilAnswered("PATCH", "", batch.body));
}

/** A last try as the page goes away. The changes stay in the outbox, since no answer will be heard. */
export function sendOnLeaving() {
  const batch = nextBatch();
  if (batch) request("PATCH", "", batch.body, { keepalive: true });
}

/** Take in every answer written up to a revision. */
export function learn(revision, answers) {
  if (revision < state.revision) return;
  Object.assign(state, { revision, answers: { ...state.answers, ...answers } });
}

/** Save this change over the one that it conflicts with. */
export function insist(change) {
  rebase(change, change.conflict.revision, change.conflict.saved);
  announce("change");
  flush();
}

export function discard(change) {
  outbox.remove(change);
  announce("change");
}

function nextBatch() {
  const ready = state.open ? outbox.changes.filter(change => !change.conflict && !change.refusal) : [];
  if (!ready.length) return null;
  const answers = {};
  const changes = ready.filter(change => {
    if (change.base !== ready[0].base || Object.hasOwn(answers, change.block)) return false;
    answers[change.block] = change.value;
    change.sent = [...change.sent.slice(-4), change.value];
    outbox.store(change);
    return true;
  });
  return { changes, body: { base_revision: ready[0].base, answers } };
}

function settle({ changes, body: sent }, { status, body }) {
  const before = state.answers;
  if (body.changed) learn(body.revision, body.changed);
  if (status === 423) Object.assign(state, { open: false, closed_reason: body.detail });
  for (const change of changes) {
    const isCurrent = same(change.value, sent.answers[change.block]);
    if (status === 200 && isCurrent) outbox.remove(change);
    else if (status === 200) rebase(change, body.revision, sent.answers[change.block]);
    else if (body.conflicts) meet(change, body);
    else if (status !== 423 && isCurrent && (body.block ?? change.block) === change.block) change.refusal = body.detail;
  }
  announce("change");
  // The outline and the hand-in list say which questions are answered, and whether the work is still as handed in.
  const isNews = Object.keys(state.answers).some(block => isBlank(before[block]) !== isBlank(state.answers[block]));
  const isReported = changes.some(change => state.reported.includes(change.block));
  if (status !== 200 || isNews || isReported || state.submitted) announce("outdated");
}

function meet(change, { conflicts, revision }) {
  if (!Object.hasOwn(conflicts, change.block)) return;
  const { saved } = conflicts[change.block];
  // Another tab has taken this change from the outbox and saved it.
  if (same(change.value, saved)) outbox.remove(change);
  // Our own earlier save got through, though its answer was lost.
  else if (change.sent.some(value => same(value, saved))) rebase(change, revision, saved);
  else if (change.from && mergesWith(change, saved ?? {})) rebase(change, revision, saved);
  else change.conflict = { saved, revision };
}

function mergesWith(change, saved) {
  const { value, clashes } = merged(change.from, change.value, saved);
  outbox.rewrite(Object.assign(change, { from: saved, clashes: change.clashes || clashes }), value);
  return !change.clashes;
}

function rebase(change, base, saved) {
  Object.assign(change, { base, from: change.from && (saved ?? {}), clashes: undefined, sent: [], conflict: undefined });
  if (outbox.changes.includes(change)) outbox.store(change);
}

const isBlank = answer => answer == null || (answer.trim?.() ?? answer).length === 0;
const announce = name => saving.dispatchEvent(new Event(name));
