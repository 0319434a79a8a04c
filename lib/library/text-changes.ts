import DiffMatchPatch from 'diff-match-patch';

export interface TextPart {
  kind: 'same' | 'added' | 'removed';
  text: string;
}

/** A word with the space after it; a letter, in scripts without spaces. */
const WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}] *|[\p{L}\p{N}\p{M}]+ *|\S *|\s+/gu;

/** Past this the marks are coarser, but still right. No figure is taken from them. */
const SECONDS_TO_COMPARE = 0.5;

/** Both texts as one, word by word: without `added` parts it is `before`, without `removed`, `after`. */
export function textChanges(before: string, after: string): TextPart[] {
  const codes = new Map<string, string>();
  const encode = (word: string): string => {
    const code = codes.get(word) ?? String.fromCharCode(codes.size);
    codes.set(word, code);
    return code;
  };
  const [oldWords, newWords] = [before.match(WORD) ?? [], after.match(WORD) ?? []];
  const differ = new DiffMatchPatch();
  differ.Diff_Timeout = SECONDS_TO_COMPARE;
  const diffs = differ.diff_main(
    oldWords.map(encode).join(''),
    newWords.map(encode).join(''),
    false,
  );

  const parts: TextPart[] = [];
  let [oldAt, newAt] = [0, 0];
  for (const [operation, { length }] of diffs) {
    const removed = operation > 0 ? '' : oldWords.slice(oldAt, oldAt + length).join('');
    const added = operation < 0 ? '' : newWords.slice(newAt, newAt + length).join('');
    if (removed) oldAt += length;
    if (added) newAt += length;
    // Codes repeat after 65,536 distinct words, so equal codes are checked against the words.
    if (removed === added) parts.push({ kind: 'same', text: added });
    else parts.push({ kind: 'removed', text: removed }, { kind: 'added', text: added });
  }
  return parts.filter((part) => part.text);
}
