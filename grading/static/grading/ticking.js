// Narrows a long list of students, and ticks all that show.

const rows = [...document.querySelectorAll("tbody tr")];
const box = row => row.querySelector("input");

document.getElementById("narrow").addEventListener("input", ({ target }) => {
  // A ticked row stays in sight, so that nobody is changed unseen.
  for (const row of rows) row.hidden = !box(row).checked && !row.textContent.toLowerCase().includes(target.value.toLowerCase());
});
document.getElementById("narrow").addEventListener("keydown", event => event.key === "Enter" && event.preventDefault());
document.getElementById("all").addEventListener("change", ({ target }) => {
  for (const row of rows) box(row).checked = target.checked && !row.hidden;
});
