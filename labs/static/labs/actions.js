// What a student asks for: a run, a job, a hint, or handing in. Each first sends the changes that are waiting.
import { fieldOf } from "./fields.js";
import { inTurn, untilAnswered } from "./network.js";
import { say, showStatus } from "./notices.js";
import { changes } from "./outbox.js";
import { refresh } from "./page.js";
import { edit, sendAll } from "./saving.js";
import { randomId, state } from "./state.js";

/** By section, the request that has not been answered yet. @type {Map<HTMLElement, Promise<string | undefined>>} */
export const underWay = new Map();

/** @param {HTMLFormElement} form */
export function run(form) {
  const block = form.dataset.question;
  const value = fieldOf(form).read();
  const button = form.querySelector("button");
  if (!button) return;
  if (value === null) return say(form.closest("section"), "Pick an option first.");
  edit(block, value);
  act(button, async () => {
    const stuck = changes.find(change => change.block === block && (change.conflict || change.refusal));
    if (stuck) return "This was not checked, because it is not saved.";
    const isJob = form.dataset.type === "simulate";
    const tried = { block, value, base_revision: state.revision };
    const { status, body } = await untilAnswered("POST", isJob ? "jobs/" : "runs/", tried);
    if (status !== 200 || isJob) return body.detail;
    if (body.result === "unreadable") return body.feedback;
    return body.counted ? "" : `You have tried this before, so it is not a new run. ${body.feedback}`;
  });
}

/** @param {HTMLButtonElement} button */
export function askForHint(button) {
  const asked = { block: button.dataset.hint, rung: Number(button.dataset.rung) };
  act(button, async () => (await untilAnswered("POST", "hints/", asked)).body.detail);
}

/** @param {HTMLButtonElement} button */
export function cancelJob(button) {
  act(button, async () => (await untilAnswered("DELETE", `jobs/?block=${button.dataset.cancel}`)).body.detail);
}

/** The file is made from what is saved. @param {HTMLButtonElement} button */
export function download(button) {
  act(button, async () => {
    if (changes.length && state.open) return "An answer is not saved, so the file would be out of date. Settle it first.";
    Object.assign(document.createElement("a"), { href: button.dataset.download + location.search, download: "" }).click();
  });
}

/** @param {HTMLButtonElement} button @returns {Promise<string | undefined>} Why it failed, if it did. */
export function handIn(button, { onlyIfChanged = false } = {}) {
  return act(button, async () => {
    if (changes.length && state.open) return "An answer is not saved, so nothing was handed in. Settle it first.";
    const headers = onlyIfChanged ? {} : { "Idempotency-Key": randomId() };
    const { status, body } = await untilAnswered("POST", "submissions/", { base_revision: state.revision }, { headers });
    if (status === 423) Object.assign(state, { open: false, closed_reason: body.detail });
    state.submitted_at = body.submitted_at ?? state.submitted_at;
    return body.detail;
  });
}

/** @param {() => Promise<string | undefined>} send Gives the message to show, if any. */
function act(button, send) {
  const section = button.closest("section");
  if (underWay.has(section)) return underWay.get(section);
  // A disabled button would lose the keyboard's focus.
  button.ariaDisabled = "true";
  say(section);
  say(document.getElementById("hand-in"));
  showStatus();
  const done = inTurn(async () => {
    try {
      await sendAll();
      const message = await send();
      await refresh();
      say(section, message);
      return message;
    } finally {
      underWay.delete(section);
      button.ariaDisabled = null;
    }
  });
  underWay.set(section, done);
  return done;
}
