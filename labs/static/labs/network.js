// Talking to the server: one write at a time, each retried until it is answered.
import { state } from "./state.js";

/** @typedef {{status: number, body: any}} Reply Status 0 means that no answer came. */

const TIMEOUT = 20_000;
const LONGEST_PAUSE = 5_000;

/** Fires "change" when `trouble` changes: "", "offline", "signed-out" or "other-account". */
export const connection = Object.assign(new EventTarget(), { trouble: "" });

/** When a write was last answered, when the page last asked how the attempt stands, and how long the last answer took. */
export const heard = { write: 0, news: Date.now(), delay: 0 };

let queue = Promise.resolve();
let wake = () => {};

/** Run a task once all earlier ones have finished. */
export function inTurn(task) {
  const result = queue.then(task);
  queue = result.catch(reportError);
  return result;
}

/** @returns {Promise<Reply>} */
export async function request(method, path, body, { headers = {}, keepalive = false } = {}) {
  const asked = Date.now();
  let reply = { status: 0, body: {} };
  try {
    const response = await fetch(state.api + path, {
      method,
      keepalive,
      body: body && JSON.stringify(body),
      signal: AbortSignal.timeout(TIMEOUT),
      headers: {
        "Content-Type": "application/json",
        // Read afresh each time, because signing in again changes it.
        "X-CSRFToken": document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1] ?? "",
        "X-Attempt": state.attempt,
        ...headers,
      },
    });
    reply = { status: response.status, body: await response.json() };
  } catch {
    // A dropped connection, a time-out, or a proxy's own page: none is the server's answer.
  }
  if (method !== "GET" && reply.status === 200) heard.write = Date.now();
  heard.delay = reply.status === 200 ? Date.now() - asked : 0;
  setTrouble(troubleIn(reply));
  return reply;
}

/** Send the same request until the server answers it. @returns {Promise<Reply>} */
export async function untilAnswered(...args) {
  for (let pause = 500; ; pause = Math.min(2 * pause, LONGEST_PAUSE)) {
    const reply = await request(...args);
    if (!troubleIn(reply)) return reply;
    await new Promise(resolve => {
      const earlier = wake;
      wake = () => (earlier(), resolve());
      // Spread out, so that a class does not come back in one instant.
      setTimeout(resolve, pause * (0.5 + Math.random() / 2));
    });
  }
}

/** Cut short the pauses between retries. */
export function retryNow() {
  wake();
  wake = () => {};
}

/** @param {Reply} reply */
function troubleIn({ status, body }) {
  if (status === 0 || status >= 500 || body.code === "too_fast") return "offline";
  if (body.code === "other_account") return "other-account";
  // Our own 403s have the code "forbidden". This one is a CSRF token that has gone with the sign-in.
  return status === 401 || body.code === "permission_denied" ? "signed-out" : "";
}

function setTrouble(trouble) {
  if (trouble === connection.trouble) return;
  connection.trouble = trouble;
  connection.dispatchEvent(new Event("change"));
  if (!trouble) retryNow();
}
