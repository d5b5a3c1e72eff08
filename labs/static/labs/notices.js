// Tells the student how their work stands: in the top bar, at the foot of the screen and under each question.
import { connection } from "./network.js";
import { changes, storage } from "./outbox.js";
import { discard, insist } from "./saving.js";
import { state } from "./state.js";

/** Build an element. Strings among its children stay text. */
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function icon(name) {
  const holder = make("template", { innerHTML: `<svg class="icon" aria-hidden="true"><use href="#i-${name}"/></svg>` });
  return holder.content.firstChild;
}

const callout = (name, ...children) => make("div", { className: "callout is-warn" }, icon(name), make("div", {}, ...children));
const bold = text => make("b", {}, text);
const button = (text, onclick) => make("button", { type: "button", className: "button small", onclick }, text);

/** Replace an element's content only when `key` changes, so that it is read aloud once and keeps its focus. */
function fill(element, key, build) {
  if (element.shownKey === key) return;
  element.shownKey = key;
  element.replaceChildren(...build());
}

export function showStatus() {
  const isStuck = changes.some(change => change.conflict || change.refusal || !state.open);
  const [tone, name, text] = isStuck
    ? ["warn", "alert", "Not saved"]
    : changes.length && connection.trouble
      ? ["warn", "alert", "Not saved yet"]
      : changes.length
        ? ["plain", "clock", "Saving…"]
        : state.revision
          ? ["good", "tick", "Saved"]
          : ["plain", "empty", "Nothing to save yet"];
  const status = document.getElementById("save-status");
  status.className = `state is-${tone}`;
  fill(status, text, () => [icon(name), text]);
  const stuck = changes.find(change => change.conflict || change.refusal)?.block;
  const key = [connection.trouble, state.closed_reason, stuck, storage.works, connection.trouble && waiting()].join();
  fill(document.getElementById("notice"), key, () => notice(stuck));
}

/** The words on a button that was pressed and has had no answer. */
const waiting = () => document.querySelector("button[aria-disabled]")?.textContent;

function notice(stuck) {
  const kept = storage.works ? "Your changes are kept in this browser" : "Keep this page open: your changes are held here";
  const signIn = `/accounts/login/?next=${encodeURIComponent(location.pathname + location.search)}`;
  switch (connection.trouble) {
    case "offline": {
      const then = waiting() ? ` Keep this page open, and “${waiting()}” will go through then too.` : "";
      return [callout("alert", bold("The server cannot be reached, or cannot save just now."), ` ${kept}, and will be saved when it is back.${then}`)];
    }
    case "signed-out": {
      const link = make("a", { href: signIn, target: storage.works ? "" : "_blank" }, "Sign in again");
      return [callout("alert", bold("You are signed out."), ` ${kept}. `, link, " to save them.")];
    }
    case "other-account":
      return [callout("alert", bold("This page belongs to an earlier sign-in."), " Its changes wait for that account. Reload to go on.")];
  }
  if (!state.open) return [callout("lock", bold(state.closed_reason), " You can read your work, but not change it.")];
  return stuck ? [callout("alert", bold("An answer is not saved. "), make("a", { href: `#b-${stuck}` }, "See why"))] : [];
}

/** Leave a passing message in a section, or with no text, take it away. */
export function say(section, text = "") {
  section.passing = text;
  showMessages(section);
}

/** @param {HTMLElement} section @param {(value: any) => string} [describe] */
export function showMessages(section, describe = section.describe) {
  section.describe = describe;
  const stuck = changes.filter(c => `b-${c.block}` === section.id && (c.conflict || c.refusal || !state.open));
  const key = JSON.stringify([section.passing, state.open, stuck.map(c => [c.conflict && c.value, c.conflict, c.refusal])]);
  fill(section.querySelector(".messages"), key, () => [
    ...(section.passing ? [make("p", { className: "message is-warn" }, icon("alert"), make("span", {}, section.passing))] : []),
    ...stuck.map(change => (change.conflict && state.open ? conflict(change, describe) : refusal(change))),
  ]);
}

function conflict(change, describe) {
  const version = (title, value, action) =>
    make("div", {}, bold(title), make("div", { className: "words", tabIndex: 0 }, describe(value) || "(empty)"), action);
  return callout(
    "alert",
    make("p", {}, bold("This answer was also changed in another tab or on another device."), " Choose which one to keep."),
    make(
      "div",
      { className: "versions" },
      version("Yours, not saved", change.value, button("Keep mine", () => insist(change))),
      version("Saved elsewhere", change.conflict.saved, button("Keep the saved one", () => discard(change))),
    ),
  );
}

function refusal(change) {
  const why = change.refusal ?? "The lab closed first. The change is kept in this browser, and is sent again if the lab reopens.";
  const back = button("Go back to the saved answer", () => discard(change));
  return callout("alert", make("p", {}, bold("This change is not saved."), ` ${why}`), make("p", {}, back));
}
