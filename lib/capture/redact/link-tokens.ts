import { percentDecoded } from './encodings';
import { type Finding, findingAt } from './finding';
import { wordsOf } from './names';
import { isMachineMade } from './values';

const GRANTS = 'reset|recover|forgot|passw|magic|invit|unsubscribe|token';
/** These are also done to orders and other records, whose IDs look as random as a token. */
const STEPS = 'confirm|verif|activat|unlock';
const OF_AN_ACCOUNT = /\b(account|user|member|e?mail|auth|sign ?up|regist)/;
/** As a whole word, so that neither `presets` nor the listing at `tokens` counts. */
const GRANT =
  /\b(reset|recover|recovery|forgot|password|magic|invite|invitation|unsubscribe|token)\b|(reset|forgot)pass|passwordreset/;
const STEP = /\b(confirm|verify|activate|unlock|(confirm|verific|activ)ation)(\b|e?mail|account)/;

/** A long segment, one or two after such a word: Django puts the user's ID between. JSON escapes slashes. */
const CANDIDATE = new RegExp(
  String.raw`/(?=[\w%=:.~-]{16})(?<=(?:${GRANTS}|${STEPS})[\w-]{0,30}(?:\\?/[\w-]{1,50})?\\?/)([\w%=:.~-]+)`,
  'gi',
);
const FILE_ENDING = /\.[a-z][a-z\d]{0,4}$/;
/** Such as `backup-to-s3-from-ec2`, whose digits make it look random. */
const SLUG = /^(?=.*\b(?![a-f]+\b)[a-z]{3,}\b)[a-z\d]{1,14}(?:-[a-z\d]{1,14}){2,}$/;
/** These also name products and topics, such as `magic-string` and `disaster-recovery`. */
const TOPIC = /\b(magic|token|password|recovery)\b/;
const OF_SIGNING_IN =
  /\b(reset|recover\b|forgot|invit|unsubscr|confirm|verif|activat|account|user|e?mail|auth|access|link|log|sign|set|change|new|edit|update|create)|password recovery/;
const MOST_WORDS = 4;
/** A kind of record under such a topic, as in `magic/card` and `recovery/jobs`. An ID is no word. */
const KIND_OF_RECORD =
  /(?:^|\/)(?:(?:magic|token)\\?\/[a-z][a-z_-]{2,}|(?:password|recovery)\\?\/[a-z_-]{3,}s)\\?$/;
const OF_REDEEMING = new RegExp(
  `${GRANTS}|${STEPS}|auth|\\b(redeem|consume|accept|claim|callback|validat|check|exchang|refresh|complete|continue|enter|open|use|session|code|key|secret|request|process)`,
);
/** On a blockchain, a token is an asset and its address is public. */
const ASSET_ADDRESS = /^0x(?:[\da-f]{40}|[\da-f]{64})$/i;

/** Names an action, and not a page or a project that has such a word in its title. */
function isAction(segment: string): boolean {
  const { length } = segment.split(' ');
  if (length > MOST_WORDS) return false;
  return length === 1 || !TOPIC.test(segment) || OF_SIGNING_IN.test(segment);
}

/** Whether `path` only speaks of a topic, and leads to one of its public records. */
function leadsToRecord(path: string, words: string, id: string): boolean {
  const others = words.replace(TOPIC, '');
  if (OF_SIGNING_IN.test(others) || OF_REDEEMING.test(others)) return false;
  return KIND_OF_RECORD.test(path) || (ASSET_ADDRESS.test(id) && /\btoken\b/.test(words));
}

/** `before` ends with the path that leads to the segment. */
function announcesToken(before: string, token: string): boolean {
  const start = Math.max(...[...' \n"\'<>=?'].map((mark) => before.lastIndexOf(mark))) + 1;
  const path = before.slice(start).replace(/^(\w+:)?\\?\/\\?\/[^/]*/, '');
  const segments = path.split('/').map(wordsOf).filter(Boolean);
  if (leadsToRecord(path, segments.slice(-3).join(' '), token)) return false;
  const near = segments.slice(-2).filter(isAction).join(' ');
  if (GRANT.test(near)) return true;
  return (
    STEP.test(near) && (STEP.test(segments[0] ?? '') || OF_AN_ACCOUNT.test(segments.join(' ')))
  );
}

/** The tokens of links that are sent by mail, such as `/reset/…` and `/account/confirm/…`. */
export function findLinkTokens(text: string): Finding[] {
  return [...text.matchAll(CANDIDATE)].flatMap(({ 1: written = '', index }) => {
    const token = percentDecoded(written);
    const isToken =
      isMachineMade(token) &&
      !FILE_ENDING.test(token) &&
      !SLUG.test(token) &&
      announcesToken(text.slice(Math.max(0, index - 200), index), token);
    return isToken ? findingAt(index + 1, written, token) : [];
  });
}
