import { useLayoutEffect, useState } from 'preact/hooks';

export interface Action {
  /** Never rejects: a failure's message becomes `error`. */
  run(work: () => unknown): Promise<void>;
  busy: boolean;
  error?: string;
}

/**
 * Tracks what a control set off, so the view can show that it is under way or why it failed. An
 * error goes when one of `inputs` changes.
 */
export function useAction(inputs: unknown[] = []): Action {
  const [state, setState] = useState<Omit<Action, 'run'>>({ busy: false });
  useLayoutEffect(() => setState((old) => (old.error ? { busy: false } : old)), inputs);
  async function run(work: () => unknown): Promise<void> {
    setState({ busy: true });
    try {
      await work();
      setState({ busy: false });
    } catch (error) {
      setState({ busy: false, error: (error as Error).message });
    }
  }
  return { ...state, run };
}
