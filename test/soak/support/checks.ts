export const failures: string[] = [];

/** Notes a failure and goes on, so that a long run reports all that is wrong. */
export function check(holds: unknown, claim: string, found?: unknown) {
  if (holds) return;
  failures.push(claim);
  console.log(`FAILED: ${claim}${found === undefined ? '' : `: ${JSON.stringify(found)}`}`);
}

export function checkNone(offenders: unknown[], claim: string) {
  check(offenders.length === 0, `${claim} (${offenders.length} against)`, offenders.slice(0, 5));
}
