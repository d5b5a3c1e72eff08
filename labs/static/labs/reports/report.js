// The report: one slider, whose frames all arrive at once, and the charts that stand still.
import { chartOf } from "../charts.js";
import { Framed } from "../framed.js";
import { ask } from "./asking.js";

const form = document.getElementById("line");
const trouble = document.getElementById("trouble");
const framed = new Framed(form);
const [line] = framed.controls;

function complain(words) {
  trouble.hidden = !words;
  trouble.querySelector("span").textContent = words;
}

function moveTo(place) {
  line.moveTo(place);
  framed.paint();
}

/** The address holds the threshold, so that a reload or a bookmark comes back to it. */
function remember() {
  history.replaceState(null, "", `?threshold=${encodeURIComponent(line.labels[line.place])}`);
}

const asked = line.labels.indexOf(new URLSearchParams(location.search).get("threshold"));
if (asked >= 0) moveTo(asked);
framed.allow();
document.querySelectorAll(".chart").forEach(chartOf);

let settling;
form.addEventListener("change", () => {
  // A held arrow key changes it more often than browsers let the address change.
  clearTimeout(settling);
  settling = setTimeout(remember, 200);
});
form.addEventListener("submit", event => event.preventDefault());
form.querySelector("[data-place]").addEventListener("click", ({ currentTarget }) => {
  moveTo(Number(currentTarget.dataset.place));
  remember();
});

const packed = await ask(form.dataset.frames, () => complain("The site is not answering. Still trying."));
complain(packed ? "" : "This page is out of date. Reload it to move the threshold.");
if (packed) framed.take(packed);
