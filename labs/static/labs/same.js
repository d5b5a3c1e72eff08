/** Whether two answers are the same. A database may return an object's keys in any order. */
export function same(a, b) {
  if (!a || !b || typeof a !== "object" || typeof b !== "object") return (a ?? null) === (b ?? null);
  return Object.keys(a).length === Object.keys(b).length && Object.keys({ ...a, ...b }).every(key => same(a[key], b[key]));
}
