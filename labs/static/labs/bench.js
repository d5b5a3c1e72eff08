// An explore block. The server computed a frame for each setting, and this only looks them up.
import { chartOf } from "./charts.js";
import { Control } from "./controls.js";
import { untilAnswered } from "./network.js";
import { keep, recall } from "./outbox.js";
import { same, state } from "./state.js";

const REMEMBERED_VISITS = 3_000;

/** A `Field`, as fields.js defines it. */
export class Bench {
  event = "change";
  /** By setting, the string for each slot. @type {Map<string, string[]>} */
  frames = new Map();

  /** @param {HTMLFormElement} form */
  constructor(form) {
    this.form = form;
    this.id = form.dataset.question;
    const specs = JSON.parse(form.querySelector("script").textContent);
    this.controls = [...form.querySelectorAll("[data-control]")].map((element, n) => new Control(element, specs[n]));
    this.html = [...form.querySelectorAll("[data-html]")];
    this.tones = [...form.querySelectorAll("[data-tone-slot]")];
    this.charts = [...form.querySelectorAll(".chart")];
    // The page arrives showing the start.
    this.start = this.key;
    const recorded = (state.recorded[this.id] ?? []).map(value => this.placesOf(value).join());
    this.visited = new Set([...(recall(`visited:${this.id}`) ?? []), this.start, ...recorded]);
    form.addEventListener("input", event => this.follow(event));
    form.addEventListener("change", event => this.follow(event));
    // Enter in the number box moves the slider. It must not spend a run.
    form.addEventListener("keydown", event => {
      if (event.key !== "Enter" || event.target.type !== "number") return;
      event.preventDefault();
      event.target.dispatchEvent(new Event("change", { bubbles: true }));
    });
  }

  get setting() {
    return this.controls.map(control => control.place);
  }

  get key() {
    return this.setting.join();
  }

  read() {
    return Object.fromEntries(this.controls.map(control => [control.name, control.values[control.place]]));
  }

  write(value) {
    // Only a new answer moves the controls, so a drag or a look round a locked lab is not interrupted.
    if (this.written !== undefined && same(value, this.written)) return;
    this.written = value;
    if (!this.dragging) this.placesOf(value).forEach((place, n) => this.controls[n].moveTo(place));
    this.paint();
  }

  /** Controls always move: in a locked lab they can be explored, though not saved. */
  allow() {
    for (const control of this.controls) control.inputs.forEach(input => (input.disabled = false));
  }

  describe(value) {
    return this.controls.map(control => control.describe(value?.[control.name])).join("; ");
  }

  placesOf(value) {
    return this.controls.map(control => control.placeOf(value?.[control.name]));
  }

  follow({ type, target }) {
    const axis = this.controls.findIndex(control => control.inputs.includes(target));
    const control = this.controls[axis];
    const [from, to] = [control.place, control.askedBy(target)];
    if (type === "change" && control.isOutOfRange(target)) {
      // Once this event is over, since a change clears the block's messages.
      setTimeout(() => this.complain(`Enter a number from ${control.labels[0]} to ${control.labels.at(-1)}.`));
    }
    // A quick drag skips positions on screen, but it has passed through them.
    for (let place = from; this.dragging && place !== to; place += Math.sign(to - from)) {
      this.visited.add(this.setting.with(axis, place).join());
    }
    this.dragging = type === "input" && target === control.slider;
    control.moveTo(to, type === "input" ? target : undefined);
    this.paint();
    if (type === "change") {
      keep(`visited:${this.id}`, [...this.visited].slice(-REMEMBERED_VISITS));
      this.fetchAround();
    }
  }

  paint() {
    const frame = this.frames.get(this.key);
    this.visited.add(this.key);
    this.form.ariaBusy = String(!frame && (Boolean(this.painted) || this.key !== this.start));
    if (!frame) return void this.fetchAround();
    for (const element of this.html) {
      const slot = element.dataset.html;
      if (frame[slot] !== this.painted?.[slot]) element.innerHTML = frame[slot];
    }
    for (const element of this.tones) element.dataset.tone = frame[element.dataset.toneSlot];
    const setting = this.setting;
    const wasVisited = (axis, place) => this.visited.has(setting.with(axis, place).join());
    for (const element of this.charts) {
      chartOf(element).show(frame[element.dataset.figureSlot], frame[element.dataset.marksSlot], wasVisited);
    }
    this.painted = frame;
  }

  complain(detail) {
    this.form.dispatchEvent(new CustomEvent("fault", { bubbles: true, detail }));
  }

  /** Have every frame that is one control away, so that the next drag needs no request. */
  async fetchAround() {
    const { setting, key } = this;
    const has = (axis, place) => this.frames.has(setting.with(axis, place).join());
    if (this.fetching || this.controls.every(({ values }, axis) => values.every((_, place) => has(axis, place)))) return;
    this.fetching = true;
    const { status, body } = await untilAnswered("GET", `frames/?block=${this.id}&setting=${key}`);
    this.fetching = false;
    if (status !== 200) return void this.complain(body.detail);
    for (const [at, row] of Object.entries(body.rows)) this.frames.set(at, row.map(place => body.strings[place]));
    this.paint();
  }
}
