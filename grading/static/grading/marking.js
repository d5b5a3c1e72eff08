// Marking by keyboard, and adding up the rubric.

const form = document.getElementById("mark");
const items = [...form.querySelectorAll("[name=ticked]")];
const most = Number(form.dataset.most);

function addUp({ target }) {
  if (!target.dataset.points) return;
  const worth = item => Number(item.dataset.points);
  const scoring = items.filter(item => item.dataset.points);
  const start = scoring.some(item => worth(item) > 0) ? 0 : most;
  const total = scoring.filter(item => item.checked).reduce((sum, item) => sum + worth(item), start);
  form.elements.points.value = Math.round(Math.min(most, Math.max(0, total)) * 100) / 100;
}

const press = id => document.getElementById(id)?.click();
const KEYS = {
  g: () => (form.elements.points.focus(), form.elements.points.select()),
  c: () => form.elements.comment.focus(),
  s: () => press("skip"),
  p: () => press("back"),
};

function onKey(event) {
  const { key, target, ctrlKey, metaKey, altKey } = event;
  const isTyping = target.matches("textarea, input[type=text]");
  let action;
  if (key === "Escape") action = () => target.blur();
  else if (key === "Enter" && ["words", "worth"].includes(target.name)) action = () => press("add");
  else if (key === "Enter" && (ctrlKey || metaKey || target === document.body)) action = () => press("save");
  else if (!isTyping && !ctrlKey && !metaKey && !altKey) action = /^[1-9]$/.test(key) ? () => items[key - 1]?.click() : KEYS[key];
  if (!action) return;
  event.preventDefault();
  action();
}

form.addEventListener("change", addUp);
addEventListener("keydown", onKey);
