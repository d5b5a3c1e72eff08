// One control of an explore block. Its position is a place in the list of values that the server gave.

export class Control {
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
