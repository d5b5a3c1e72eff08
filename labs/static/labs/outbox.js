// Changes that the server has not confirmed. They wait in the browser, for this attempt only.
import { randomId, same, state } from "./state.js";

/**
 * @typedef {object} Change
 * @property {string} key Its place in storage. Each tab has its own, so that tabs never overwrite each other.
 * @property {string} block
 * @property {any} value
 * @property {number} base The revision that the student saw when they began to change it.
 * @property {any[]} sent Its earlier values that were sent with no answer, and so may have been saved.
 * @property {number} at
 * @property {object} [from] For an answer whose parts merge, the saved answer that it was made from.
 * @property {boolean} [clashes] Whether it changes a part that the student had not seen.
 * @property {{saved: any, revision: number}} [conflict]
 * @property {string} [refusal]
 */

const PREFIX = `baserate:${state.attempt}:`;
const CHANGES = `${PREFIX}change:`;
const TAB = randomId();

export const storage = { works: true };

/** Oldest first. It starts with whatever earlier pages and other tabs have left. @type {Change[]} */
export const changes = withStorage(store => Object.keys(store).filter(key => key.startsWith(CHANGES)), [])
  .map(read)
  .filter(Boolean)
  .map(({ conflict, refusal, ...change }) => change)
  .sort((a, b) => a.at - b.at);

/** The change that a block's field is showing. */
export const latestFor = block => changes.findLast(change => change.block === block);

export function put(block, value, more = {}) {
  if (!latestFor(block)) changes.push({ block, base: state.revision, sent: [], ...more });
  rewrite(latestFor(block), value);
}

/** Give a change another value, which makes it this tab's. @param {Change} change */
export function rewrite(change, value) {
  const before = { ...change };
  Object.assign(change, { key: `${CHANGES}${TAB}:${change.block}`, value, at: Date.now(), refusal: undefined });
  store(change);
  if (before.key && before.key !== change.key) erase(before);
}

/** @param {Change} change */
export function store(change) {
  // Another tab's copy stays as that tab wrote it.
  if (change.key.startsWith(CHANGES + TAB)) withStorage(store => store.setItem(change.key, JSON.stringify(change)));
}

/** @param {Change} change */
export function remove(change) {
  if (changes.includes(change)) changes.splice(changes.indexOf(change), 1);
  erase(change);
}

/** Small things that are worth keeping through a reload, but are not answers. */
export const recall = name => read(PREFIX + name);
export const keep = (name, value) => withStorage(store => store.setItem(PREFIX + name, JSON.stringify(value)));

function erase({ key, value }) {
  // The tab that owns the key may have typed more since.
  if (same(read(key)?.value, value)) withStorage(store => store.removeItem(key));
}

function read(key) {
  return withStorage(store => JSON.parse(store.getItem(key)), null);
}

function withStorage(action, otherwise) {
  try {
    return action(localStorage);
  } catch {
    // Storage is full or switched off, so the page warns before it is left.
    storage.works = false;
    return otherwise;
  }
}
