// Saves the draft. Until the server has it, the text also waits in the browser.
import { ask, byId, make } from "./asking.js";

export const state = JSON.parse(byId("state").textContent);

const KEY = `baserate:draft:${state.key}`;
const RETRY = 3_000;
let editor;
let queue = Promise.resolve();
let conflict = null;
let saved = state.source;

/** The text to begin with: what an earlier page could not save, or else the server's. */
export function recovered() {
  const kept = withStorage(store => JSON.parse(store.getItem(KEY)));
  if (!kept) return state.source;
  state.stamp = kept.stamp;
  return kept.source;
}

/** @param {{read: () => string, write: (text: string) => void}} given */
export function start(given) {
  editor = given;
  byId("mine").onclick = () => settle(false);
  byId("theirs").onclick = () => settle(true);
  addEventListener("beforeunload", event => editor.read() !== saved && event.preventDefault());
  save();
}

export function noteChange() {
  withStorage(store => store.setItem(KEY, JSON.stringify({ source: editor.read(), stamp: state.stamp })));
  if (!conflict) byId("saved").textContent = "Saving…";
}

/** @returns {Promise<boolean>} Whether the server now has the text. */
export const save = () => (queue = queue.then(send));

export function forget() {
  saved = editor.read();
  withStorage(store => store.removeItem(KEY));
}

async function send() {
  if (conflict) return false;
  const source = editor.read();
  const { status, body } = await ask({ do: "save", source, seen: state.stamp });
  if (status === 200) {
    state.stamp = body.stamp;
    saved = source;
    if (editor.read() !== source) return noteChange(), send();
    forget();
  }
  byId("saved").textContent = status === 200 ? "Saved" : `Not saved. ${status === 409 ? "" : body.detail}`;
  if (status === 409) showConflict(body);
  if (status === 0) setTimeout(save, RETRY);
  return status === 200;
}

function showConflict(body) {
  conflict = body;
  const lines = body.difference.map(line => make({ "+": "ins", "-": "del" }[line[0]] ?? "span", line));
  byId("conflict").querySelector("p").textContent = `${body.detail} Lines with + are in theirs only, and with − in yours only.`;
  byId("conflict").querySelector(".difference").replaceChildren(...lines);
  byId("conflict").hidden = false;
}

/** Taking theirs is an edit like any other, so Undo brings yours back. */
function settle(takesTheirs) {
  const { theirs, stamp } = conflict;
  conflict = null;
  state.stamp = stamp;
  byId("conflict").hidden = true;
  if (takesTheirs) editor.write(theirs);
  save();
}

function withStorage(action) {
  try {
    return action(localStorage);
  } catch {
    // The page still warns before it is left.
    return null;
  }
}
