import type { Parameter } from '../parameters';
import type { Verdict } from '../reasons';
import { namesCommand, namesSignOut } from './path';
import { AMBIGUOUS, CHANGING, DESTRUCTIVE, SIGN_OUT } from './vocabulary';
import { wordsOf } from './words';

/** Parameters whose value says what to do. */
const ACTION =
  /^_*(?:do|a|act|op|operation|cmd|command|task|mode|method|func|function|fn|event|eventtarget|verb|submit|button|btn|exec|r|route|[\w.-]*action\d?|aktion|accion|acao)$/i;

/** Parameters whose value is a subject, or a place to go afterwards. */
const SUBJECT =
  /^(?:q|s|k|query|search\w*|terms?|keywords?|tags?|topic|text|name|highlight|filter|sort|order|category|label|status|from|ref\w*|source|next|back\w*|return\w*|redirect\w*|continue)$/i;

const VIEW = /^(?:list|view|show|form|history|log|status|details?)$/;
const OFF = /^(?:0|false|no|off)$/i;

function changesData(words: string[], maySave: boolean): boolean {
  if (namesCommand(words) || DESTRUCTIVE.find(words)?.at === 0) return true;
  if (words.some((word) => VIEW.test(word))) return false;
  const change = CHANGING.find(words) ?? AMBIGUOUS.find(words);
  return !maySave && change !== undefined && change.others.length <= 2;
}

/** Judges one parameter of a query or a form, by its name and by its value. `maySave` lets all but destruction pass. */
export function judgeParameter({ name, value }: Parameter, maySave: boolean): Verdict | undefined {
  const nameWords = wordsOf(name);
  const isAction = ACTION.test(name.replace(/\[.*/, ''));
  const words = value.length > 80 || SUBJECT.test(name) ? [] : wordsOf(value);
  const lastPart =
    value.includes('/') && words.length > 0 ? wordsOf(value.replace(/.*\//, '')) : words;
  const isSet = !OFF.test(value);
  const shown = { detail: value && value.length <= 40 ? `${name}=${value}` : name };

  if (isSet && namesSignOut(nameWords)) return { reason: 'sign-out', detail: name };
  if (namesSignOut(lastPart) || (isAction && SIGN_OUT.find([...nameWords, ...words]))) {
    return { reason: 'sign-out', ...shown };
  }
  if (isSet && (namesCommand(nameWords) || (!maySave && CHANGING.has(nameWords.join(''))))) {
    return { reason: 'command', detail: name };
  }
  const isCommand = isAction
    ? changesData(lastPart, maySave) ||
      /^(?:put|patch)$/i.test(value) ||
      (!value && changesData(nameWords, maySave))
    : DESTRUCTIVE.has(lastPart.join(''));
  return isCommand ? { reason: 'command', ...shown } : undefined;
}
