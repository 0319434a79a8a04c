import { redactUrl } from '../capture/redact/url';
import { InputError } from '../protocol/input-error';
import type { Settings } from '../settings/table';

const UNATTENDED = 'nobody is at the workers’ browsers';

/** Refuses what cannot work when other machines make the requests. */
export function checkForWorkers(plan: {
  urls?: string[];
  manual?: boolean;
  settings: Pick<Settings, 'formPrompt' | 'closeDialogs'>;
}): void {
  const refuse = (what: string, why: string): never => {
    throw new InputError(`${what} cannot be used with --redis: ${why}.`);
  };
  if (plan.manual) refuse('A manual workflow', UNATTENDED);
  if (plan.settings.formPrompt === 'all') refuse('--form-prompt all', UNATTENDED);
  if (!plan.settings.closeDialogs) refuse('--no-close-dialogs', UNATTENDED);
  const secretive = plan.urls?.find((url) => redactUrl(url) !== url);
  if (secretive) {
    refuse(
      `The account or token in the start URL ${redactUrl(secretive)}`,
      'it would pass through Redis. Give each worker --cookies or --account instead',
    );
  }
}
