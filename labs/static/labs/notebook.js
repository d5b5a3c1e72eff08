// Runs an uploaded notebook in a frame on another origin, and answers its three requests. See docs/notebooks.md.
import { linesOf, merged } from "./merging.js";
import { answerFor, editParts } from "./saving.js";
import { randomId, same, state, storable } from "./state.js";

const ID = "notebook";
// The notebook waits for 45 seconds.
const PATIENCE = 40_000;
const STILL_TRYING = "The site cannot be reached just now. Keep this page open, and your work will be handed in when it is back.";

export class Notebook {
  event = "";
  /** The state as the notebook has it. It is told nothing after loading, so only what it changes from this is saved. */
  seen = null;
  handingIn = Promise.resolve();

  /** @param {HTMLFormElement} form */
  constructor(form) {
    const part = name => form.querySelector(`[data-${name}]`);
    [this.page, this.bridge, this.stale, this.answers] = ["page", "bridge", "stale", "answers"].map(part);
    this.prefix = form.dataset.prefix;
    part("unserved").hidden = !(this.page.hidden = !state.notebook);
    if (!state.notebook) return;
    this.origin = new URL(state.notebook).origin;
    this.stale.querySelector("button").onclick = () => this.start();
    addEventListener("message", event => event.source === this.bridge.contentWindow && event.origin === this.origin && this.hear(event.data));
    this.start();
  }

  start() {
    const tag = randomId();
    this.seen = this.heldBack = null;
    this.stale.hidden = true;
    // The notebook asks at once and only once, so the bridge must be listening first.
    this.bridge.onload = () => this.page.contentWindow.location.replace(`${state.notebook}?rl=${tag}`);
    this.bridge.contentWindow.location.replace(`${state.notebook}baserate-bridge?channel=${encodeURIComponent(this.prefix + tag)}`);
  }

  async hear(text) {
    const { id, op, from, state: sent } = parsed(text) ?? {};
    if (from !== "notebook") return;
    if (op === "save") return this.save(sent);
    const reply = op === "load" ? this.load() : op === "submit" ? await this.submit(sent) : { ok: false, error: "Unknown op." };
    this.bridge.contentWindow?.postMessage(JSON.stringify({ id, from: "page", ...reply }), this.origin);
  }

  load() {
    this.seen = this.read();
    this.stale.hidden = true;
    return { ok: true, state: this.seen, locked: !this.isEditable, submitted: Boolean(state.submitted_at), submittedAt: state.submitted_at };
  }

  save(sent) {
    if (!isState(sent)) return;
    // The notebook hears of a lock only as it loads, so what is typed meanwhile is saved if the lab reopens.
    this.heldBack = this.isEditable ? null : sent;
    if (this.heldBack) return;
    const { value, clashes } = merged(this.seen ?? {}, sent, this.read());
    this.seen = sent;
    editParts(ID, value, clashes);
  }

  submit(sent) {
    if (!this.isEditable) return { ok: false, locked: true };
    if (!isState(sent)) return { ok: false, error: "The notebook sent no state." };
    this.save(sent);
    this.handingIn = this.handingIn.then(async () => {
      const error = await new Promise(detail => dispatchEvent(new CustomEvent("hand-in", { detail })));
      return !error ? { ok: true, submittedAt: state.submitted_at } : state.open ? { ok: false, error } : { ok: false, locked: true };
    });
    return Promise.race([this.handingIn, new Promise(resolve => setTimeout(resolve, PATIENCE, { ok: false, error: STILL_TRYING }))]);
  }

  read() {
    return answerFor(ID) ?? {};
  }

  write(value) {
    this.answers.textContent = linesOf(value).join("\n") || "Nothing yet.";
    this.stale.hidden = !this.seen || same(this.seen, value ?? {});
  }

  allow(isEditable) {
    this.isEditable = isEditable;
    if (isEditable && this.heldBack) queueMicrotask(() => this.save(this.heldBack));
  }

  /** For a conflict: only the lines in which the two differ. */
  describe(value) {
    const [mine, saved] = [this.read(), state.answers[ID]].map(one => new Set(linesOf(one)));
    return linesOf(value).filter(line => !mine.has(line) || !saved.has(line)).join("\n");
  }
}

const isState = sent => Boolean(sent) && typeof sent === "object" && !Array.isArray(sent);

/** Python writes NaN and Infinity, which are not JSON, and a paste can bring characters that no database takes. */
function parsed(text) {
  try {
    const json = text.replace(/("[^"\\]*(?:\\.[^"\\]*)*")|-?Infinity|NaN/g, (_, quoted) => quoted ?? "null");
    return JSON.parse(json, (_, value) => (typeof value === "string" ? storable(value) : value));
  } catch {
    return null;
  }
}
