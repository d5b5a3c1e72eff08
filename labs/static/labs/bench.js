// An explore block. The server computed a frame for each setting, and this only looks them up.
import { chartOf } from "./charts.js";
import { Controls } from "./controls.js";
import { untilAnswered } from "./network.js";
import { keep, recall } from "./outbox.js";
import { state } from "./state.js";

const REMEMBERED_VISITS = 3_000;

export class Bench extends Controls {
  /** By setting, the string for each slot. @type {Map<string, string[]>} */
  frames = new Map();

  /** @param {HTMLFormElement} form */
  constructor(form) {
    super(form);
    this.id = form.dataset.question;
    this.html = [...form.querySelectorAll("[data-html]")];
    this.tones = [...form.querySelectorAll("[data-tone-slot]")];
    this.charts = [...form.querySelectorAll(".chart")];
    // The page arrives showing the start.
    this.start = this.key;
    const recorded = (state.recorded[this.id] ?? []).map(value => this.placesOf(value).join());
    this.visited = new Set([...(recall(`visited:${this.id}`) ?? []), this.start, ...recorded]);
    form.addEventListener("change", () => {
      keep(`visited:${this.id}`, [...this.visited].slice(-REMEMBERED_VISITS));
      this.fetchAround();
    });
  }

  get setting() {
    return this.controls.map(control => control.place);
  }

  get key() {
    return this.setting.join();
  }

  /** A quick drag skips positions on screen, but it has visited them. */
  passThrough(axis, from, to) {
    for (let place = from; place !== to; place += Math.sign(to - from)) {
      this.visited.add(this.setting.with(axis, place).join());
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
