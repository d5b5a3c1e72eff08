// Follows a report's job, and loads the page again once it has ended.
import { ask, pause } from "./asking.js";

const FIRST_PAUSE = 150;
const LONGEST_PAUSE = 1_000;

const form = document.getElementById("job");
const note = form.querySelector("[role=status]");
let isCancelling = false;

function say(words) {
  if (note.textContent !== words) note.textContent = words;
}

form.addEventListener("submit", () => (isCancelling = true));
for (let wait = FIRST_PAUSE; ; wait = Math.min(1.3 * wait, LONGEST_PAUSE)) {
  await pause(wait);
  const reply = await ask(form.dataset.progress, () => say("The site is not answering. Still trying."));
  if (!reply?.job) break;
  form.querySelector("progress").value = reply.job.share;
  say(reply.job.words);
}
if (!isCancelling) location.reload();
