/** A copy to keep for long. A piece cut from a page's text would keep all that text in memory. */
export function detached<Value>(value: Value): Value {
  return value && structuredClone(value);
}
