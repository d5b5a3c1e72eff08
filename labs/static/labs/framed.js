// Controls and the views that they move. The server computed a frame for each setting, and this only looks them up.
import { chartOf } from "./charts.js";
import { Controls } from "./controls.js";

export class Framed extends Controls {
  /** By setting, the string for each slot. @type {Map<string, string[]>} */
  frames = new Map();

  /** @param {HTMLFormElement} form */
  constructor(form) {
    super(form);
    this.html = [...form.querySelectorAll("[data-html]")];
    this.tones = [...form.querySelectorAll("[data-tone-slot]")];
    this.charts = [...form.querySelectorAll(".chart")];
    // The page arrives showing the start.
    this.start = this.key;
  }

  get setting() {
    return this.controls.map(control => control.place);
  }

  get key() {
    return this.setting.join();
  }

  /** @param {{strings: string[], rows: Record<string, number[]>}} packed As labs/frames.py packs them. */
  take({ strings, rows }) {
    for (const [at, row] of Object.entries(rows)) this.frames.set(at, row.map(place => strings[place]));
    this.paint();
  }

  /** For a subclass: whether a curve that hides what is unvisited may show this setting. */
  hasVisited() {
    return true;
  }

  paint() {
    const frame = this.frames.get(this.key);
    this.form.ariaBusy = String(!frame && (Boolean(this.painted) || this.key !== this.start));
    if (!frame) return;
    for (const element of this.html) {
      const slot = element.dataset.html;
      if (frame[slot] !== this.painted?.[slot]) element.innerHTML = frame[slot];
    }
    for (const element of this.tones) element.dataset.tone = frame[element.dataset.toneSlot];
    const setting = this.setting;
    const wasVisited = (axis, place) => this.hasVisited(setting.with(axis, place));
    for (const element of this.charts) {
      chartOf(element).show(frame[element.dataset.figureSlot], frame[element.dataset.marksSlot], wasVisited);
    }
    this.painted = frame;
  }
}
