/** A button with `data-copies` copies the field of that id, and says so in the element after it. */

for (const button of document.querySelectorAll("[data-copies]")) {
  const field = /** @type {HTMLInputElement} */ (document.getElementById(button.dataset.copies));
  field.addEventListener("focus", () => field.select());
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(field.value);
      button.nextElementSibling.textContent = "Copied.";
    } catch {
      // A site served over plain HTTP has no clipboard.
      field.focus();
      button.nextElementSibling.textContent = "Selected. Press Ctrl+C or ⌘C to copy.";
    }
  });
}
