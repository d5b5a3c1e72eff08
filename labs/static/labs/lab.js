// The lab page: connects the student's events to the modules that handle them.
import { askForHint, cancelJob, download, handIn, run, underWay } from "./actions.js";
import { fieldOf } from "./fields.js";
import { jobs } from "./jobs.js";
import { connection, heard, retryNow } from "./network.js";
import { say, showStatus } from "./notices.js";
import { changes, storage } from "./outbox.js";
import { checkPulse, isEditable, paint, refreshSoon } from "./page.js";
import "./paper.js";
import { edit, flush, saving, sendOnLeaving } from "./saving.js";

const PULSE = 10_000;
// For this long after a write was answered, the lab is taken to be open and other news can wait.
const WRITING = 15_000;
const SLOW_PULSE = 60_000;
// After an answer as slow as this the server is busy, and saves need it more.
const BUSY = 500;
const main = document.getElementById("main");

function onAnswer({ type, target }) {
  const form = target.closest("form[data-question]");
  if (!form || type !== fieldOf(form).event || !isEditable(form.dataset.question)) return;
  say(form.closest("section"));
  say(document.getElementById("hand-in"));
  edit(form.dataset.question, fieldOf(form).read());
}

main.addEventListener("input", onAnswer);
main.addEventListener("change", onAnswer);
main.addEventListener("fault", event => say(event.target.closest("section"), event.detail));
main.addEventListener("submit", event => {
  if (!event.target.dataset.question) return;
  event.preventDefault();
  run(event.target);
});
main.addEventListener("click", ({ target }) => {
  if (target.dataset.hint) askForHint(target);
  if (target.dataset.cancel) cancelJob(target);
  if (target.dataset.download) download(target);
  if ("print" in target.dataset) print();
  if (target.id === "submit") handIn(target);
});

saving.addEventListener("change", paint);
saving.addEventListener("outdated", refreshSoon);
jobs.addEventListener("finished", refreshSoon);
connection.addEventListener("change", showStatus);

setInterval(() => {
  const canWait = Date.now() - heard.write < WRITING || heard.delay > BUSY;
  if (Date.now() - heard.news > (canWait ? SLOW_PULSE : PULSE) && !document.hidden) checkPulse();
}, 500);
addEventListener("republished", refreshSoon);
addEventListener("hand-in", ({ detail: answer }) => answer(handIn(document.getElementById("submit"), { onlyIfChanged: true })));
addEventListener("online", retryNow);
addEventListener("focus", checkPulse);
document.addEventListener("visibilitychange", () => (document.hidden ? flush() : checkPulse()));
addEventListener("pagehide", sendOnLeaving);
addEventListener("pageshow", event => event.persisted && location.reload());
addEventListener("beforeunload", event => {
  const mayBeLost = changes.length && (!storage.works || connection.trouble === "offline");
  // Signing in again is a way out that the page itself offers, and the changes are there on return.
  if (mayBeLost || (underWay.size && connection.trouble !== "signed-out")) event.preventDefault();
});

paint();
flush();
