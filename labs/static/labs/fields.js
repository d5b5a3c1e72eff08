// Reads and writes each kind of question's inputs.
import { Bench } from "./bench.js";
import { Controls } from "./controls.js";

/**
 * @typedef {object} Field
 * @property {string} event The DOM event that means a new answer.
 * @property {() => any} read
 * @property {(value: any) => void} write Null means unanswered.
 * @property {(editable: boolean) => void} allow
 * @property {(value: any) => string} describe A value in the student's words.
 */

/** @param {HTMLFormElement} form @returns {Field} */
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
function typed(form) {
  const input = form.elements.answer;
  // A paste can bring characters that no database takes as text.
  const read = () => input.value.replace(/[\0\p{Surrogate}]/gu, "\ufffd");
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

const KINDS = {
  predict: options,
  choice: options,
  number: typed,
  text: typed,
  explore: form => new Bench(form),
  simulate: form => new Controls(form),
};
const fields = new WeakMap();

/** @param {HTMLFormElement} form @returns {Field} */
export function fieldOf(form) {
  if (!fields.has(form)) fields.set(form, KINDS[form.dataset.type](form));
  return fields.get(form);
}
