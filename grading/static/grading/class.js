// Keeps the class view current: it fetches the page again, and replaces the parts that have changed.
import { chartOf } from "../labs/charts.js";

const EVERY = 5_000;
const status = document.getElementById("live");
const pause = document.getElementById("pause");
// Drawing changes a part, so it is compared as it arrived.
const arrived = new Map([...document.querySelectorAll("[data-live]")].map(part => [part.id, part.innerHTML]));
const draw = () => document.querySelectorAll(".chart").forEach(chartOf);

function takeOver(fresh) {
  let before = null;
  for (const part of fresh.querySelectorAll("[data-live]")) {
    let shown = document.getElementById(part.id);
    if (arrived.get(part.id) !== part.innerHTML && !shown?.contains(document.activeElement)) {
      arrived.set(part.id, part.innerHTML);
      const next = document.importNode(part, true);
      if (shown?.querySelector("details")?.open) next.querySelector("details").open = true;
      for (const chart of shown?.querySelectorAll(".chart") ?? []) window.Plotly?.purge(chart);
      shown ? shown.replaceWith(next) : before.after(next);
      shown = next;
    }
    before = shown;
  }
  draw();
}

async function refresh() {
  const started = performance.now();
  if (!document.hidden && pause.textContent === "Pause") {
    const answer = await fetch(location.href, { redirect: "manual" }).catch(() => null);
    const html = answer?.ok && (await answer.text().catch(() => ""));
    if (html) takeOver(new DOMParser().parseFromString(html, "text/html"));
    status.textContent = html ? "" : "Not updating just now";
  }
  // A very large class is asked less often, so that its own saves come first.
  setTimeout(refresh, Math.max(EVERY, 10 * (performance.now() - started)));
}

pause.addEventListener("click", () => (pause.textContent = pause.textContent === "Pause" ? "Resume" : "Pause"));
draw();
setTimeout(refresh, EVERY);
