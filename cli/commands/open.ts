import { once } from 'node:events';
import { parseStartUrl } from '../../lib/crawl/identity';
import { serveControl } from '../browser/control-channel';
import { withBrowser } from '../browser/session';
import type { Context } from '../context';
import { EXIT } from '../failure';
import type { Ending } from '../see-through';

export function open(context: Context, given: string | undefined): Promise<Ending> {
  const {
    terminal,
    interrupt,
    options: { profile },
  } = context;
  const url = given === undefined ? undefined : parseStartUrl(given);

  return withBrowser(context, { visible: true }, async ({ bridge, closed, profile: folder }) => {
    await bridge.call('openTab', url);
    if (!closed) {
      terminal.summary({ profile }, ['Opened a tab in the browser that is already running.']);
      return { exitCode: EXIT.finished };
    }
    const stopServing = await serveControl(folder, bridge.carry);
    terminal.summary({ profile }, [
      'The browser is open, and other dragline commands on this profile will use it.',
      'Close it, or press Ctrl-C, to end.',
    ]);
    if (!interrupt.aborted) await Promise.race([closed, once(interrupt, 'abort')]);
    stopServing();
    return { exitCode: EXIT.finished };
  });
}
