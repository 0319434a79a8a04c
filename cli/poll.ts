import { setTimeout as sleep } from 'node:timers/promises';

/** Asks until there is an answer: often at first, for short jobs, then rarely enough to be free. */
export async function poll<Answer>(ask: () => Promise<Answer | undefined>): Promise<Answer> {
  for (let pause = 20; ; pause = Math.min(pause * 1.05, 200)) {
    const answer = await ask();
    if (answer !== undefined) return answer;
    await sleep(pause);
  }
}
