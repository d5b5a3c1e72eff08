// Keeps the page in step with the server, which draws all of it but the answers.
import { chartOf } from "./charts.js";
import { fieldOf } from "./fields.js";
import { showJobs } from "./jobs.js";
import { heard, inTurn, request } from "./network.js";
import { showMessages, showStatus } from "./notices.js";
import { markPlace } from "./outline.js";
import { answerFor, flush } from "./saving.js";
import { same, state, stateOf } from "./state.js";

let isOutdated = false;
let isQueued = false;

/** Show the state and the outbox in every question. */
export function paint() {
  for (const form of document.querySelectorAll("form[data-question]")) {
    const { question } = form.dataset;
    const field = fieldOf(form);
    const section = form.closest("section");
    const editable = isEditable(question);
    field.write(answerFor(question));
    field.allow(editable);
    form.toggleAttribute("data-final", state.final.includes(question));
    for (const button of form.querySelectorAll("button:not([type=button])")) button.disabled = !editable;
    // Feedback is about one answer, so it shows only while the field holds that answer.
    const feedback = section.querySelector(".response [data-for]");
    const applies = feedback && same(JSON.parse(feedback.dataset.for), field.read());
    if (feedback) feedback.hidden = !applies || "silent" in feedback.dataset;
    form.dataset.result = applies ? feedback.dataset.result : "";
    showMessages(section, value => field.describe(value));
  }
  for (const button of document.querySelectorAll("[data-hint]")) button.disabled = !state.open;
  document.querySelectorAll(".chart").forEach(chartOf);
  showJobs();
  markPlace();
  showStatus();
}

export const isEditable = question => state.open && !state.final.includes(question);

/** Fetch the page again and take over the parts that differ. Call it in turn. */
export async function refresh() {
  isOutdated = true;
  heard.news = Date.now();
  const fresh = await fetchPage();
  if (!fresh || stateOf(fresh).attempt !== state.attempt) return;
  isOutdated = false;
  const wasOpen = state.open;
  const focused = document.activeElement;
  const section = focused.closest("section");
  const caret = [focused.selectionStart, focused.selectionEnd];
  const isNewVersion = stateOf(fresh).version !== state.version;
  Object.assign(state, stateOf(fresh));
  // A block can look the same at its start, and have other frames.
  if (isNewVersion) document.querySelectorAll(".bench > .body").forEach(body => (body.dataset.stamp = ""));
  takeOver(fresh);
  paint();
  if (!focused.isConnected || focused.disabled) refocus(focused.id, section, caret);
  dispatchEvent(new CustomEvent("refreshed", { detail: { isNewVersion } }));
  if (state.open && !wasOpen) flush();
}

export function refreshSoon() {
  if (isQueued) return;
  isQueued = true;
  inTurn(() => ((isQueued = false), refresh()));
}

/** Ask whether a lock, a release or another device has changed anything. */
export async function checkPulse() {
  heard.news = Date.now();
  const { status, body } = await request("GET", "pulse/");
  if (status === 404) {
    Object.assign(state, { open: false, closed_reason: body.detail });
    paint();
  }
  if (status === 200 && (isOutdated || Object.keys(body).some(key => body[key] !== state[key]))) refreshSoon();
}

async function fetchPage() {
  try {
    const response = await fetch(location.pathname + location.search, { redirect: "manual", signal: AbortSignal.timeout(10_000) });
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    return page.getElementById("state") ? page : null;
  } catch {
    // The next pulse tries again.
    return null;
  }
}

function takeOver(fresh) {
  const blocks = document.getElementById("blocks");
  for (const section of [...blocks.children]) {
    // A block that has stopped waiting has other parts, so it is replaced whole.
    if (fresh.getElementById(section.id)?.childElementCount !== section.childElementCount) section.remove();
  }
  [...fresh.getElementById("blocks").children].forEach((section, n) => {
    if (blocks.children[n]?.id !== section.id) blocks.insertBefore(document.importNode(section, true), blocks.children[n]);
  });
  for (const piece of fresh.querySelectorAll("[data-stamp]")) {
    const shown = document.getElementById(piece.id);
    if (shown.dataset.stamp === piece.dataset.stamp) continue;
    for (const chart of shown.querySelectorAll(".chart")) window.Plotly?.purge(chart);
    shown.dataset.stamp = piece.dataset.stamp;
    shown.innerHTML = piece.innerHTML;
  }
}

/** Keep a keyboard user's place when the thing that they pressed has gone. */
function refocus(id, section, caret) {
  const twin = document.getElementById(id);
  if (caret[0] != null) twin?.setSelectionRange?.(...caret);
  (twin && !twin.disabled ? twin : section?.querySelector(".response, #receipt"))?.focus({ preventScroll: true });
}
