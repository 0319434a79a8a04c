import { type Address, isDocumentLike } from './address';
import {
  AMBIGUOUS,
  CHANGING,
  DESTRUCTIVE,
  LEAVE,
  SIGN_OUT,
  SIGN_OUT_FILLER,
  TOPICAL,
} from './vocabulary';

/** `deleteuser` and `userlogout`, but not `deleted`, `removes` or `destroyer`. */
const GLUED_COMMAND = /^(?:do)?(?:delete|remove|destroy|purge)(?:[a-z]{3,})?$|[a-z]{3}delete$/;
const GLUED_SIGN_OUT =
  /^(?:do|user|admin|sso|saml|app|force)?(?:log|sign)(?:out|off)(?:user|all)?$/;

/** The words are a sign-out and nothing more. */
export function namesSignOut(words: string[]): boolean {
  const whole = words.join('');
  if (LEAVE.has(whole) || GLUED_SIGN_OUT.test(whole)) return true;
  const others = SIGN_OUT.find(words)?.others;
  return others?.every((word) => SIGN_OUT_FILLER.has(word) || /^\d+$/.test(word)) ?? false;
}

/** The words are a short name with a destructive verb in it, such as `user_delete`. */
export function namesCommand(words: string[]): boolean {
  if (TOPICAL.find(words)) return false;
  const match = DESTRUCTIVE.find(words);
  if (!match) return words.length <= 2 && words.some((word) => GLUED_COMMAND.test(word));
  const others = match.others.filter((word) => !/^\d+$/.test(word));
  const isAtAnEnd = match.at === 0 || match.at === match.others.length || words[0] === 'do';
  return others.length <= 2 && (isAtAnEnd || others.length < match.others.length);
}

export function pathSignsOut(address: Address, isArticle: boolean): boolean {
  const { segments } = address;
  if (namesSignOut(segments.at(-1)?.words ?? [])) return true;
  if (isArticle || isDocumentLike(address)) return false;
  if (
    SIGN_OUT.has(
      segments
        .slice(-2)
        .flatMap(({ words }) => words)
        .join(''),
    )
  )
    return true;
  return segments.some(({ words }) => {
    const others = SIGN_OUT.find(words)?.others;
    return (others && others.length <= 2 && !TOPICAL.find(words)) || namesSignOut(words);
  });
}

/** The words of the path's command, if it holds one. `maySave` lets all but destruction pass. */
export function commandInPath(
  address: Address,
  isArticle: boolean,
  maySave: boolean,
): string[] | undefined {
  const { segments, hasRecordParameter } = address;
  const name = segments.at(-1)?.words ?? [];
  if (DESTRUCTIVE.has(name.join(''))) return name;
  const isAfterRecord = Boolean(segments.at(-2)?.isRecord);
  if (isAfterRecord && !address.isStaticFile && AMBIGUOUS.has(name.join(''))) return name;
  if (isArticle || isDocumentLike(address)) return undefined;

  return segments.find(({ words }, index) => {
    if (namesCommand(words)) return true;
    const isLast = index === segments.length - 1;
    if (isLast && hasRecordParameter && DESTRUCTIVE.find(words)?.at === 0) return true;
    if (maySave) return false;
    const hasObject = isLast ? hasRecordParameter || isAfterRecord : segments[index + 1]?.isRecord;
    const change = CHANGING.find(words);
    if (change && change.others.length <= 1) return hasObject || (isLast && address.hasQuery);
    const isAmbiguous = AMBIGUOUS.has(words[0] ?? '') || words[0] === 'add';
    return isLast && hasRecordParameter && isAmbiguous && words.length <= 2;
  })?.words;
}
