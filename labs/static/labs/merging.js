// Joins two sets of changes to one nested object, such as a notebook's state in two tabs.
import { same } from "./same.js";

const isObject = value => Boolean(value) && typeof value === "object" && !Array.isArray(value);
const own = (object, key) => (isObject(object) && Object.hasOwn(object, key) ? object[key] : undefined);

/** Where both have changed one value, mine is taken and `clashes` is true. @returns {{value: any, clashes: boolean}} */
export function merged(from, mine, theirs) {
  if (same(from, theirs) || same(mine, theirs)) return { value: mine, clashes: false };
  if (same(from, mine)) return { value: theirs, clashes: false };
  if (!isObject(mine) || !isObject(theirs)) return { value: mine, clashes: true };
  const parts = Object.keys({ ...theirs, ...mine }).map(key => [key, merged(own(from, key), own(mine, key), own(theirs, key))]);
  const kept = parts.map(([key, { value }]) => [key, value]).filter(([, value]) => value !== undefined);
  return { value: Object.fromEntries(kept), clashes: parts.some(([, part]) => part.clashes) };
}

/** Each path that has a value, as in `quiz.1: b`. @returns {string[]} */
export function linesOf(value, path = "") {
  if (isObject(value)) return Object.keys(value).flatMap(key => linesOf(value[key], path ? `${path}.${key}` : key));
  const words = [value ?? []].flat().map(one => (typeof one === "string" ? one : JSON.stringify(one))).join(", ");
  return words ? [`${path}: ${words}`] : [];
}
