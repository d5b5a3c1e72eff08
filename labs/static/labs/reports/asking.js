// Reads from the server through an outage.
const PAUSE = 2_000;

export const pause = milliseconds => new Promise(resolve => setTimeout(resolve, milliseconds));

/**
 * The JSON at an address, or null where the page is out of date: the report has changed, or the sign-in has ended.
 * @param {string} address
 * @param {() => void} onTrouble Called each time that no answer comes.
 */
export async function ask(address, onTrouble) {
  for (;;) {
    try {
      const response = await fetch(address, { redirect: "manual" });
      if (response.status < 500) return response.ok ? await response.json() : null;
    } catch {
      // A dropped connection is tried again, as a server's error is.
    }
    onTrouble();
    await pause(PAUSE);
  }
}
