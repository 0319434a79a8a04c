import { signal } from '@preact/signals';
import type { VNode } from 'preact';
import { Button } from './button';
import { Dialog } from './dialog';

export interface Question {
  title: string;
  text: string;
  /** The agreeing button, named for what it does. */
  action: string;
  /** Something is lost by agreeing. */
  danger?: boolean;
}

const asked = signal<Question & { resolve(agreed: boolean): void }>();

/** Asks in a modal dialog, where the focus starts on the harmless answer. */
export function confirm(question: Question): Promise<boolean> {
  asked.value?.resolve(false);
  return new Promise((resolve) => {
    asked.value = { ...question, resolve };
  });
}

export function ConfirmHost(): VNode | null {
  const question = asked.value;
  if (!question) return null;
  const answer = (agreed: boolean) => () => {
    asked.value = undefined;
    question.resolve(agreed);
  };
  return (
    <Dialog key={question.title} title={question.title} onClose={answer(false)}>
      <p>{question.text}</p>
      <div class="row wrap actions">
        <Button onClick={answer(false)}>Go back</Button>
        <Button variant={question.danger ? 'danger' : 'primary'} onClick={answer(true)}>
          {question.action}
        </Button>
      </div>
    </Dialog>
  );
}
