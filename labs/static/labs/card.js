// A model card: what is on it, and which questions that closes.

/** @param {HTMLFormElement} form @param {(input: HTMLTextAreaElement) => string} textOf A `Field`, as in fields.js. */
export function card(form, textOf) {
  const inputs = [...form.querySelectorAll("[data-item]")];
  const entryOf = input => (input.type === "checkbox" ? input.checked : textOf(input));
  const titleOf = input => input.closest("li").querySelector("b").textContent;

  function tally() {
    for (const input of inputs) {
      input.closest("li").toggleAttribute("data-held", input.checked ?? Boolean(input.value.trim()));
    }
    const closed = form.querySelectorAll("[data-held] [data-closes]").length;
    const shown = form.querySelector("[data-closed]");
    if (shown.textContent !== String(closed)) shown.textContent = closed;
    form.querySelector("progress").value = closed;
  }

  form.addEventListener("input", tally);
  return {
    event: "input",
    read: () => Object.fromEntries(inputs.map(input => [input.dataset.item, entryOf(input)]).filter(([, entry]) => entry)),
    write(value) {
      for (const input of inputs) {
        const entry = value?.[input.dataset.item];
        if (input.type === "checkbox") input.checked = Boolean(entry);
        else if (textOf(input) !== (entry ?? "")) input.value = entry ?? "";
      }
      tally();
    },
    allow(editable) {
      for (const input of inputs) Object.assign(input, { disabled: !editable && input.type === "checkbox", readOnly: !editable });
    },
    describe: value =>
      inputs
        .map(input => [titleOf(input), value?.[input.dataset.item]])
        .filter(([, entry]) => entry)
        .map(([title, entry]) => (entry === true ? title : `${title}: ${entry}`))
        .join("\n"),
  };
}
