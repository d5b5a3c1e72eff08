// A block's controls. A control's position is a place in the list of values that the server gave.
import { same } from "./same.js";

/** A `Field`, as fields.js defines it, whose answer is the setting of its controls. */
export class Controls {
  event = "change";

  /** @param {HTMLFormElement} form */
  constructor(form) {
    this.form = form;
    const specs = JSON.parse(form.querySelector("script").textContent);
    this.controls = [...form.querySelectorAll("[data-control]")].map((element, n) => new Control(element, specs[n]));
    form.addEventListener("input", event => this.follow(event));
    form.addEventListener("change", event => this.follow(event));
    // Enter in the number box moves the slider. It must not spend a run.
    form.addEventListener("keydown", event => {
      if (event.key !== "Enter" || event.target.type !== "number") return;
      event.preventDefault();
      event.target.dispatchEvent(new Event("change", { bubbles: true }));
    });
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
    if (this.dragging) this.passThrough(axis, from, to);
    this.dragging = type === "input" && target === control.slider;
    control.moveTo(to, type === "input" ? target : undefined);
    this.paint();
  }

  /** For a subclass: show what goes with the setting. */
  paint() {}

  /** For a subclass: a drag has gone over these places of one control. */
  passThrough() {}

  complain(detail) {
    this.form.dispatchEvent(new CustomEvent("fault", { bubbles: true, detail }));
  }
}

class Control {
  /** @param {HTMLElement} element @param {{name: string, kind: string, values: any[], labels: string[], start: number}} spec */
  constructor(element, spec) {
    Object.assign(this, spec);
    this.element = element;
    this.inputs = [...element.querySelectorAll("input")];
    this.slider = element.querySelector("[type=range]");
    this.box = element.querySelector("[type=number]");
    this.output = element.querySelector("output");
    this.moveTo(spec.start);
    // A number box drops a decimal comma without a word, so that 0,45 would be 45.
    this.box?.addEventListener("beforeinput", event => {
      if (!event.data?.includes(",")) return;
      event.preventDefault();
      document.execCommand("insertText", false, event.data.replace(",", "."));
    });
  }

  /** The place that an input now asks for. A typed number goes to the nearest position. */
  askedBy(input) {
    if (this.kind === "options") return this.inputs.indexOf(input);
    if (this.kind === "switch") return Number(input.checked);
    if (this.kind === "steps") return input.valueAsNumber;
    if (this.isOutOfRange(input)) return this.settled;
    const distance = place => Math.abs(this.values[place] - input.valueAsNumber);
    return this.values.reduce((best, _, place) => (distance(place) < distance(best) ? place : best), this.place);
  }

  isOutOfRange(input) {
    return input === this.box && !(input.valueAsNumber >= this.values[0] && input.valueAsNumber <= this.values.at(-1));
  }

  /** @param {HTMLInputElement} [typingIn] Left as it is, so that a half-typed number is not corrected. */
  moveTo(place, typingIn) {
    this.place = place;
    if (!typingIn) this.settled = place;
    if (this.kind === "options") this.inputs[place].checked = true;
    if (this.kind === "switch") this.inputs[0].checked = Boolean(place);
    if (this.output) this.output.textContent = this.labels[place];
    if (this.box && this.box !== typingIn) this.box.value = this.labels[place].replaceAll(",", "");
    if (this.slider) {
      this.slider.value = this.box ? this.values[place] : place;
      this.slider.style.setProperty("--at", `${(100 * place) / (this.values.length - 1)}%`);
      this.slider.setAttribute("aria-valuetext", this.labels[place]);
    }
  }

  placeOf(value) {
    return this.values.includes(value) ? this.values.indexOf(value) : this.start;
  }

  describe(value) {
    const place = this.placeOf(value);
    const label = this.kind === "options" ? this.inputs[place].nextElementSibling.textContent : this.labels[place];
    return `${this.element.querySelector(".name").textContent}: ${label}`;
  }
}
