import type { Settings } from '../../settings/table';
import type { FoundLink, PostBody } from '../link';
import { isAntiForgery, type Parameter } from '../parameters';
import { compilePatterns } from '../patterns';
import type { Verdict } from '../reasons';
import { type Address, isDocumentLike, parametersOf, parseAddress } from './address';
import { isTopical, meaningOf } from './label';
import { commandInPath, pathSignsOut } from './path';
import { judgeParameter } from './query';
import { SIGN_OUT } from './vocabulary';

export type Guard = (link: FoundLink) => Verdict | undefined;

const MARKS = {
  confirm: 'asks for confirmation',
  'method-override': 'stands for a request other than GET',
} as const;

function fieldsOf({ contentType, body }: PostBody): Parameter[] {
  if (contentType.includes('urlencoded')) return parametersOf(body);
  const parts = body.matchAll(/name="([^"]*)"\r\n\r\n([^\r]*)/g);
  return Array.from(parts, ([, name = '', value = '']) => ({ name, value }));
}

function judgeLabel(label: string, link: FoundLink, address: Address): Verdict | undefined {
  const meaning = meaningOf(label);
  if (!meaning) return undefined;
  const isForm = link.source === 'form';
  const isDocument = !isForm && isDocumentLike(address);
  const detail = `labelled "${label}"`;
  if (meaning === 'sign-out') {
    // Being signed out ends a run, so only an address that is plainly an article outweighs this.
    const title = address.segments.at(-1)?.words ?? [];
    const isArticle = address.inReadingFolder || title.length > 3 || SIGN_OUT.find(title);
    return isDocument && isArticle ? undefined : { reason: 'sign-out', detail };
  }
  const isHome = address.segments.length === 0 && !address.hasQuery;
  if (isDocument || (isHome && !isForm)) return undefined;
  if (meaning === 'destroy') return { reason: 'command', detail };
  // Whoever asks for POST forms to be sent expects them to save things.
  return !link.post && (isForm || address.hasRecord) ? { reason: 'command', detail } : undefined;
}

/** Why the request looks like a sign-out or a command, whatever the settings allow. */
export function judgeLink(link: FoundLink): Verdict | undefined {
  const address = parseAddress(link.url);
  const labels = link.label?.split('\n') ?? [];
  const isArticle = !address.hasQuery && !address.hasRecord && labels.some(isTopical);
  if (pathSignsOut(address, isArticle)) return { reason: 'sign-out' };

  const fields = [...address.parameters, ...(link.post ? fieldsOf(link.post) : [])];
  const verdicts = [
    ...fields.map((field) => judgeParameter(field, Boolean(link.post))),
    ...labels.map((label) => judgeLabel(label, link, address)),
  ].filter((verdict) => verdict !== undefined);
  const verdict = verdicts.find(({ reason }) => reason === 'sign-out') ?? verdicts[0];
  if (verdict) return verdict;

  const mark = link.marks?.[0];
  if (mark) return { reason: 'command', detail: MARKS[mark] };
  const command = commandInPath(address, isArticle, Boolean(link.post));
  if (command) return { reason: 'command', detail: `"${command.join(' ')}" in its address` };
  const hasToken = !link.post && address.parameters.some(({ name }) => isAntiForgery(name));
  return hasToken ? { reason: 'command', detail: 'carries a one-time token' } : undefined;
}

/** Says why the crawler must not send a link or a form, or nothing when it may. */
export function createGuard(settings: Pick<Settings, 'allow' | 'submitForms'>): Guard {
  const allowed = compilePatterns(settings.allow);
  return (link) => {
    const fields = link.post ? fieldsOf(link.post) : [];
    const target = fields.find(({ name }) => name === '__EVENTTARGET')?.value;
    if (allowed(link.url) || (target && allowed(target))) return undefined;
    const isHeld = link.post && settings.submitForms !== 'all';
    return judgeLink(link) ?? (isHeld ? { reason: 'post-form' } : undefined);
  };
}
