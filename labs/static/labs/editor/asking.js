// The editor's requests. They all go to the page's own address.

/** @returns {Promise<{status: number, body: any}>} Status 0 means that no answer came, or that the sign-in has ended. */
export async function ask(fields) {
  const body = new FormData();
  for (const [name, value] of Object.entries(fields)) if (value !== false) body.append(name, value);
  const headers = { "X-CSRFToken": document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1] ?? "" };
  try {
    const response = await fetch(location.pathname, { method: "POST", body, headers, signal: AbortSignal.timeout(60_000) });
    if (response.status === 404) return { status: 404, body: { detail: "This draft has been discarded." } };
    return { status: response.status, body: await response.json() };
  } catch {
    return { status: 0, body: { detail: "The server cannot be reached, or you are signed out." } };
  }
}

export const byId = id => document.getElementById(id);
export const make = (tag, text, properties) => Object.assign(document.createElement(tag), { textContent: text }, properties);
