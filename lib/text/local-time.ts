/** A date whose UTC fields read as the local clock did at `time`. */
export function asLocal(time: number): Date {
  return new Date(time - new Date(time).getTimezoneOffset() * 60_000);
}
