// Keeps the preview and the suggested labels in step with the columns that are chosen.
const form = document.getElementById("choices");
const { label, score, positive_label: positive } = form.elements;
const boxes = [...form.querySelectorAll("[name=groups]")];
const hint = document.getElementById("id_positive_label_helptext");
const purpose = hint.textContent;
/** For each column, the values near the top of the file. @type {{values: string[], positive: string}[]} */
const seen = JSON.parse(document.getElementById("seen").textContent);

function roleOf(place) {
  if (String(place) === label.value) return "Label";
  if (String(place) === score.value) return "Score";
  return boxes[place].checked ? "Subgroup" : "";
}

function show() {
  for (const box of boxes) {
    const isTaken = [label.value, score.value].includes(box.value);
    box.closest("label").hidden = isTaken;
    box.checked &&= !isTaken;
  }
  for (const cell of document.querySelectorAll("#preview :is(th, td)")) {
    cell.dataset.role = roleOf(cell.cellIndex);
    if (cell.tagName === "TH") cell.lastElementChild.textContent = cell.dataset.role;
  }
  const values = seen[label.value]?.values ?? [];
  document.getElementById("labels").replaceChildren(...values.map(value => new Option(value, value)));
  hint.textContent = values.length ? `${purpose} The first rows hold: ${values.join(", ")}.` : purpose;
}

label.addEventListener("change", () => (positive.value = seen[label.value]?.positive ?? ""));
form.addEventListener("change", show);
show();
