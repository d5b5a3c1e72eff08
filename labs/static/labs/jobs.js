// Shows how each simulation stands, and asks the server until it has finished.
import { request } from "./network.js";
import { state } from "./state.js";

/** @typedef {{state: string, progress: number, ahead: number, error: string}} Job */

const FIRST_PAUSE = 200;
const LONGEST_PAUSE = 1_000;
const WAITING_PAUSE = 3_000;

/** Fires "finished" when a job has become a run. */
export const jobs = new EventTarget();

let timer;
let pause = FIRST_PAUSE;

const isUnderWay = job => job?.state === "queued" || job?.state === "running";

export function showJobs() {
  for (const form of document.querySelectorAll("form[data-type=simulate]")) {
    const job = state.jobs[form.dataset.question];
    const [run, cancel] = form.querySelectorAll("button");
    const note = form.querySelector("[data-job-note]");
    const hadFocus = [run, cancel].includes(document.activeElement);
    run.hidden = isUnderWay(job);
    cancel.hidden = !isUnderWay(job);
    if (hadFocus) (run.hidden ? cancel : run).focus({ preventScroll: true });
    Object.assign(form.querySelector("progress"), { hidden: !isUnderWay(job), value: job?.progress ?? 0 });
    if (note.textContent !== wordsFor(job)) note.textContent = wordsFor(job);
    note.classList.toggle("is-bad", job?.state === "failed");
  }
  if (Object.values(state.jobs).some(isUnderWay)) timer ??= setTimeout(poll, pause);
  else pause = FIRST_PAUSE;
}

/** @param {Job} [job] */
function wordsFor(job) {
  switch (job?.state) {
    case "queued":
      return job.ahead ? `Waiting behind ${job.ahead} other job${job.ahead > 1 ? "s" : ""}.` : "Waiting to start.";
    case "running":
      return "Running. It carries on if you leave this page.";
    case "failed":
      return `It did not finish. ${job.error}`;
    case "done":
      return "Finished. The result appears when the lab is open again.";
  }
  return "";
}

async function poll() {
  const asked = state.jobs;
  const { status, body } = await request("GET", "jobs/");
  timer = undefined;
  // A whole class may be waiting, so a job that is far off is asked after less often.
  const isFarOff = status !== 200 || Object.values(body.jobs).every(job => job.ahead > 10);
  pause = isFarOff ? WAITING_PAUSE : Math.min(1.3 * pause, LONGEST_PAUSE);
  // The page may have been fetched again meanwhile, and then it knows better.
  if (status === 200 && state.jobs === asked) {
    state.jobs = body.jobs;
    if (Object.keys(asked).some(block => !(block in body.jobs))) jobs.dispatchEvent(new Event("finished"));
  }
  showJobs();
}
