import { once } from 'node:events';
import { createWorkplace } from './command';

/** Runs `dragline worker` in a workplace of its own, and resolves once it takes pages. */
export async function startWorker(flags: string[], env = {}) {
  const place = await createWorkplace();
  const { child, output, ended } = place.start(['worker', ...flags], env);
  while (!output.stderr.includes('is ready')) {
    const result = await Promise.race([once(child.stderr, 'data'), ended]);
    if ('code' in result) throw new Error(`The worker ended: ${output.stderr}`);
  }
  return { child, output, ended, close: place.close };
}
