export interface Candidate {
  url: string;
  /** Such as "2x" or "800w"; empty for none. */
  descriptor: string;
}

const WIDEST_SCREEN = 1920;

/** A URL runs to the next white space, so it can hold commas, but those at its end are not its own. */
export function parseSrcset(srcset: string): Candidate[] {
  const candidates: Candidate[] = [];
  const word = /[\t\n\f\r ,]*([^\t\n\f\r ,][^\t\n\f\r ]*)/y;
  const rest = /(?:[^,(]+|\([^)]*\)?)*/y;
  for (let match = word.exec(srcset); match?.[1]; match = word.exec(srcset)) {
    let end = match[1].length;
    while (match[1][end - 1] === ',') end--;
    let descriptor = '';
    if (end === match[1].length) {
      rest.lastIndex = word.lastIndex;
      descriptor = rest.exec(srcset)?.[0].trim() ?? '';
      word.lastIndex = rest.lastIndex;
    }
    candidates.push({ url: match[1].slice(0, end), descriptor });
  }
  return candidates;
}

/** What a desktop screen would show, for an image that the browser has not chosen a source for. */
export function likelyCandidate(srcset: string, src: string | undefined): Candidate | undefined {
  const candidates = parseSrcset(srcset);
  const byWidth = candidates.some(({ descriptor }) => descriptor.endsWith('w'));
  if (src && !byWidth) candidates.push({ url: src, descriptor: '' });
  const size = ({ descriptor }: Candidate): number => Number.parseFloat(descriptor) || 1;
  candidates.sort((a, b) => size(a) - size(b));
  return candidates.find((it) => size(it) >= (byWidth ? WIDEST_SCREEN : 1)) ?? candidates.at(-1);
}
