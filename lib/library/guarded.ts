import type { Reason } from '../crawl/reasons';

const COMMANDS: Reason[] = ['command', 'post-form', 'sign-out'];

/** Held back by the guard until the user approves. A blocked write cannot be sent afterwards. */
export const APPROVABLE: Reason[] = [...COMMANDS, 'trap'];

/** Whether a request was held back because it could sign the user out or change data. */
export function mayChangeData(reason: string | undefined): boolean {
  return reason === 'blocked-write' || COMMANDS.some((command) => command === reason);
}
