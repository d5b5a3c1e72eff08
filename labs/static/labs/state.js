// What the server last said about this attempt.
export { same } from "./same.js";

/**
 * @typedef {object} State
 * @property {string} api The address of the attempt's endpoints.
 * @property {string} attempt Names the attempt, and so the account.
 * @property {number} revision
 * @property {number} version
 * @property {Record<string, any>} answers Every saved answer, as of `revision`.
 * @property {boolean} open
 * @property {string} closed_reason
 * @property {boolean} released
 * @property {string} rule The dates and the late penalty, in words.
 * @property {boolean} submitted Whether the work is handed in and unchanged since.
 * @property {?string} submitted_at When it was last handed in.
 * @property {string} notebook Where its notebook is served, if it has one.
 * @property {string[]} final The questions that take no more answers.
 * @property {Record<string, object>} jobs By block, each job that has not become a run. See jobs.js.
 * @property {string[]} reported The questions whose answers another part of the page shows.
 * @property {Record<string, object[]>} recorded The recorded settings of each explore block.
 */

/** @param {Document} page @returns {State} */
export const stateOf = page => JSON.parse(page.getElementById("state").textContent);

export const state = stateOf(document);

/** Unlike `crypto.randomUUID`, this works on a classroom network without TLS. */
export const randomId = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/** A paste can bring characters that no database takes as text. */
export const storable = text => text.replace(/[\0\p{Surrogate}]/gu, "\ufffd");
