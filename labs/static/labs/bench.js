// An explore block: it fetches the frames near its setting, and remembers where the student has been.
import { Framed } from "./framed.js";
import { untilAnswered } from "./network.js";
import { keep, recall } from "./outbox.js";
import { state } from "./state.js";

const REMEMBERED_VISITS = 3_000;

export class Bench extends Framed {
  /** @param {HTMLFormElement} form */
  constructor(form) {
    super(form);
    this.id = form.dataset.question;
    const recorded = (state.recorded[this.id] ?? []).map(value => this.placesOf(value).join());
    this.visited = new Set([...(recall(`visited:${this.id}`) ?? []), this.start, ...recorded]);
    form.addEventListener("change", () => {
      keep(`visited:${this.id}`, [...this.visited].slice(-REMEMBERED_VISITS));
      this.fetchAround();
    });
  }

  /** A quick drag skips positions on screen, but it has visited them. */
  passThrough(axis, from, to) {
    for (let place = from; place !== to; place += Math.sign(to - from)) {
      this.visited.add(this.setting.with(axis, place).join());
    }
  }

  hasVisited(setting) {
    return this.visited.has(setting.join());
  }

  paint() {
    this.visited.add(this.key);
    super.paint();
    if (!this.frames.has(this.key)) this.fetchAround();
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
    this.take(body);
  }
}
