// Reads and writes each kind of question's inputs.
import { Bench } from "./bench.js";
import { card } from "./card.js";
import { Controls } from "./controls.js";
import { Notebook } from "./notebook.js";
import { storable } from "./state.js";

/**
 * @typedef {object} Field
 * @property {string} event The DOM event that means a new answer.
 * @property {() => any} read
 * @property {(value: any) => void} write Null means unanswered.
 * @property {(editable: boolean) => void} allow
 * @property {(value: any) => string} describe A value in the student's words.
 */

const textOf = input => storable(input.value);

/** @param {HTMLElement} form @returns {Field} */
function options(form) {
  const inputs = [...form.querySelectorAll("input")];
  const among = value => inputs.filter(input => [value].flat().includes(input.value));
  return {
    event: "change",
    read() {
      const picked = inputs.filter(input => input.checked).map(input => input.value);
      return inputs[0].type === "checkbox" ? picked : (picked[0] ?? null);
    },
    write: value => inputs.forEach(input => (input.checked = among(value).includes(input))),
    allow: editable => inputs.forEach(input => (input.disabled = !editable)),
    describe: value => among(value).map(input => input.nextElementSibling.textContent).join("; "),
  };
}

/** @param {HTMLFormElement} form @returns {Field} */
function typed(form, input = form.elements.answer) {
  const read = () => textOf(input);
  return {
    event: "input",
    read,
    write(value) {
      const text = value ?? input.defaultValue;
      // Setting the same text would move the caret.
      if (read() !== text) input.value = text;
    },
    allow: editable => Object.assign(input, { disabled: false, readOnly: !editable }),
    describe: value => value ?? "",
  };
}

/** @param {HTMLFormElement} form @returns {Field} */
function reasoned(form) {
  const [option, why] = [options(form), typed(form, form.elements.why)];
  return {
    event: "input",
    read: () => ({ option: option.read(), why: why.read() }),
    write: value => (option.write(value?.option ?? null), why.write(value?.why ?? null)),
    allow: editable => (option.allow(editable), why.allow(editable)),
    describe: value => `${option.describe(value?.option)}\n${value?.why ?? ""}`.trim(),
  };
}

/** @param {HTMLFormElement} form @returns {Field} */
function grid(form) {
  const rows = [...form.querySelectorAll("[role=radiogroup]")].map(row => ({
    id: row.querySelector("input").dataset.row,
    name: row.firstElementChild.textContent,
    ...options(row),
  }));
  return {
    event: "change",
    read: () => Object.fromEntries(rows.map(row => [row.id, row.read()]).filter(([, option]) => option !== null)),
    write: value => rows.forEach(row => row.write(value?.[row.id] ?? null)),
    allow: editable => rows.forEach(row => row.allow(editable)),
    describe: value => rows.map(row => `${row.name}: ${row.describe(value?.[row.id])}`).join("\n"),
  };
}

const KINDS = {
  predict: options,
  choice: options,
  grid,
  reasoned,
  modelcard: form => card(form, textOf),
  number: typed,
  text: typed,
  explore: form => new Bench(form),
  simulate: form => new Controls(form),
  notebook: form => new Notebook(form),
  sealed: form => new Controls(form),
};
const fields = new WeakMap();

/** @param {HTMLFormElement} form @returns {Field} */
export function fieldOf(form) {
  if (!fields.has(form)) fields.set(form, KINDS[form.dataset.type](form));
  return fields.get(form);
}
