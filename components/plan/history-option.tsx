import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { cleansHistory, setCleansHistory } from '../../lib/history/permission';
import { Checkbox } from '../controls/field';

/** One choice for the whole browser, not a setting of a run. */
export function HistoryOption(): VNode {
  // An object, so that a refused permission still redraws the box as unticked.
  const [state, setState] = useState({ isOn: false });
  const show = (isOn: boolean) => setState({ isOn });
  useEffect(() => void cleansHistory().then(show), []);
  return (
    <Checkbox
      label="Keep crawls out of the history"
      help="Removes the entries that crawls add from now on, and none of your own. The browser asks for permission."
      checked={state.isOn}
      onChange={(wanted) => setCleansHistory(wanted).then(show)}
    />
  );
}
