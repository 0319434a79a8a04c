/** Dexie reports it as the cause of an aborted transaction. */
export function isDiskFull(error: unknown): boolean {
  const { name, inner } = error as Error & { inner?: Error };
  return [name, inner?.name].includes('QuotaExceededError');
}
