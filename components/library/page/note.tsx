import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { send } from '../../../lib/protocol/transport';
import type { Capture } from '../../../lib/store/records';
import { Field } from '../../controls/field';
import { useAction } from '../../use-action';

/** Saved with every keystroke, so closing the tab loses nothing. */
export function Note({ capture }: { capture: Capture }): VNode {
  const [draft, setDraft] = useState<string>();
  const action = useAction();
  function edit(note: string): void {
    setDraft(note);
    action.run(() => send('pages.setNote', { captureId: capture.id, note }));
  }
  return (
    <Field
      label={`Note on version ${capture.version}`}
      help="Saved as you type."
      problem={action.error}
    >
      {(control) => (
        <textarea
          {...control}
          placeholder="What this version shows"
          value={draft ?? capture.note ?? ''}
          onInput={({ currentTarget }) => edit(currentTarget.value)}
        />
      )}
    </Field>
  );
}
