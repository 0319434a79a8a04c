import { graphqlOperations } from '../discovery/api';

const STRINGS_AND_COMMENTS = /"""[\s\S]*?"""|"(?:[^"\\\n]|\\.)*"|#.*/g;
const REQUEST_FIELDS = /^(?:query|variables|operationName|extensions|id)$/;

export interface GraphqlRequest {
  /** Every operation in it is known to be a query. */
  onlyReads: boolean;
  mutates: boolean;
  names: string[];
}

/** The words outside all braces and brackets: `query Name`, `mutation Name`, `fragment F on T`. */
function headings(document: string): string {
  let depth = 0;
  let outside = '';
  for (const character of document.replace(STRINGS_AND_COMMENTS, ' ')) {
    if (character === '{' || character === '(') depth += 1;
    outside += depth === 0 ? character : ' ';
    if (character === '}' || character === ')') depth -= 1;
  }
  return outside;
}

function batchOf(body: string): Record<string, unknown>[] | undefined {
  try {
    return [JSON.parse(body)].flat().map(Object);
  } catch {
    return undefined;
  }
}

export function readGraphql(url: string, body: string): GraphqlRequest {
  const documents = graphqlOperations(url, body).map(headings);
  const batch = batchOf(body);
  const mutates = documents.some((heading) => /\bmutation\b/.test(heading));
  // A persisted operation has no text to judge, and other fields may make it another API's write.
  const isWhole = batch
    ? batch.length === documents.length &&
      batch.every((request) => Object.keys(request).every((name) => REQUEST_FIELDS.test(name)))
    : graphqlOperations('http://localhost/', body).length > 0;
  const named = documents.flatMap((it) => it.match(/\b(?<=\b(?:query|mutation)\s+)\w+/g) ?? []);
  const stated = (batch ?? []).map(({ operationName }) => operationName);
  const names = [...new Set([...named, ...stated])].filter((name) => typeof name === 'string');
  return { onlyReads: documents.length > 0 && isWhole && !mutates, mutates, names };
}
