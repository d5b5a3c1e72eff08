// Has the server check a text, lists its faults, and keeps the preview in step.
import { ask, byId, make } from "./asking.js";

/** Fires "looked" with the server's answer, and "line" when a fault's line is chosen. */
export const preview = new EventTarget();

const frame = byId("preview");
let fields = () => ({});
let blocks = [];
let line = 0;
let isLooking = false;
let isWanted = false;
let startsAgain = false;

/** @param {() => object} given What each request should say of the text. */
export function start(given) {
  fields = given;
  byId("seed").onchange = look;
  byId("gates").onchange = ({ target }) => (target.checked ? look() : again());
  byId("again").onclick = again;
  look();
}

/** One request at a time, and always one more after the last change. */
export async function look() {
  isWanted = true;
  if (isLooking) return;
  isLooking = true;
  while (isWanted) {
    const asked = { do: "look", seed: byId("seed").value, gates: byId("gates").checked, again: startsAgain, ...fields() };
    isWanted = startsAgain = false;
    byId("checked").textContent = "Checking…";
    const { status, body } = await ask(asked);
    if (status !== 200) byId("checked").textContent = body.detail;
    else if (!isWanted || body.url) show(body);
  }
  isLooking = false;
}

/** Bring the block at this line of the text into view. */
export function follow(to = line) {
  line = to;
  const id = blocks.findLast(([first]) => first <= line)?.[1];
  const box = frame.contentDocument?.getElementById(`b-${id}`)?.getBoundingClientRect();
  // Not scrollIntoView, which would move the page around the frame too.
  if (box && (box.bottom < 80 || box.top > frame.clientHeight - 160)) frame.contentWindow.scrollBy(0, box.top - 40);
}

function again() {
  startsAgain = true;
  look();
}

function show(found) {
  const { problems, pool, url } = found;
  byId("problems").replaceChildren(...problems.map(fault));
  const faults = `Paused by ${problems.length} fault${problems.length > 1 ? "s" : ""}.`;
  const sound = found.is_whole ? "No faults." : "No faults so far. Publishing checks the rest.";
  byId("checked").textContent = problems.length ? faults : sound;
  frame.classList.toggle("stale", problems.length > 0);
  if (url) {
    blocks = found.blocks;
    byId("variants").hidden = !pool.length;
    byId("seed").replaceChildren(...[0, ...pool].map(seed => new Option(seed || "Unvaried", seed, false, seed === found.seed)));
    if (frame.contentDocument?.getElementById("state")) frame.contentWindow.dispatchEvent(new Event("republished"));
    else frame.src = url;
  }
  if (!isWanted) preview.dispatchEvent(new CustomEvent("looked", { detail: found }));
}

function fault([at, message]) {
  const item = make("li");
  const onclick = () => preview.dispatchEvent(new CustomEvent("line", { detail: at }));
  // Between backticks stands code.
  const words = message.split("`").map((part, n) => (n % 2 ? make("code", part) : part));
  item.append(make("button", `Line ${at}`, { type: "button", onclick }), " ", ...words);
  return item;
}

frame.addEventListener("load", () => {
  frame.contentWindow.addEventListener("refreshed", ({ detail }) => detail.isNewVersion && follow());
  follow();
});
