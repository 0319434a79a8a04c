const NAMED = new Map([
  ['ie', 'Mozilla/5.0 (Windows NT 10.0; Trident/7.0; rv:11.0) like Gecko'],
  [
    'netscape',
    'Mozilla/5.0 (Windows; U; Windows NT 5.1; en-US; rv:1.7.2) Gecko/20040804 Netscape/7.2',
  ],
  ['none', ''],
]);

/** The header for a choice of user agent: empty for no header, undefined for the browser's own. */
export function userAgentFor(choice: string, draglineVersion: string): string | undefined {
  const name = choice.toLowerCase();
  if (name === 'browser' || name === '') return undefined;
  if (name === 'dragline') return `Mozilla/5.0 (compatible; Dragline/${draglineVersion})`;
  return NAMED.get(name) ?? choice;
}
