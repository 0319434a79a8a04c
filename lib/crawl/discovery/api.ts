import type { Exchange } from '../../capture/exchange';
import type { ApiKind } from '../../store/records';

const SMALLEST = 16;
const LARGEST = 50 * 1024 * 1024;
const NOT_TEXT = /^(?:image|font|audio|video)\/|css|javascript|pdf|zip|wasm/;
const YAML_VERSION = /^["']?(openapi|swagger)["']?\s*:\s*["']?\d/m;
const YAML_BODY = /^["']?(?:info|paths|components|webhooks)["']?\s*:/m;
const SCHEMA =
  /^(?:extend\s+)?(?:type\s+(?:Query|Mutation|Subscription)\b[^{]{0,200}\{|schema\s*\{\s*query\s*:)/m;
const GRAPHQL_ERROR =
  /must provide (?:a )?query|GET query missing|graphql|no query (?:string|document)/i;
const OPERATION = /^\s*(?:#.*\s*)?(?:\{\s*\w|(?:query|mutation|subscription|fragment)\b[^{]*\{)/;

const decoder = new TextDecoder();

function parseJson(text: string): Record<string, unknown> | undefined {
  try {
    return Object(JSON.parse(text));
  } catch {
    return undefined;
  }
}

function kindOfJson(json: Record<string, unknown>): ApiKind | undefined {
  const describes = ['info', 'paths', 'components', 'apis'].some(
    (it) => typeof json[it] === 'object',
  );
  if (describes && /^3/.test(String(json.openapi))) return 'openapi';
  if (describes && /^[12]/.test(String(json.swagger ?? json.swaggerVersion))) return 'swagger';
  if (json.__schema ?? Object(json.data).__schema) return 'graphql';
  const isRefusal = Array.isArray(json.errors) && GRAPHQL_ERROR.test(JSON.stringify(json.errors));
  return isRefusal ? 'graphql' : undefined;
}

/** The GraphQL documents that a request carries, in its query or in its body. */
export function graphqlOperations(url: string, body = ''): string[] {
  const json = /^\s*[[{]\s*["{]/.test(body) ? parseJson(body) : undefined;
  const candidates = json
    ? [json].flat().map((request) => Object(request).query)
    : [body, new URLSearchParams(body).get('query')];
  return [...candidates, new URL(url).searchParams.get('query')].filter(
    (text) => typeof text === 'string' && OPERATION.test(text),
  );
}

/** The request went to a GraphQL endpoint, and was answered as one. */
export function isGraphqlCall({ url, requestBody, body }: Exchange): boolean {
  if (!body || !/^\s*\[?\s*\{\s*"(?:data|errors)"/.test(decoder.decode(body.subarray(0, 40)))) {
    return false;
  }
  return graphqlOperations(url, decoder.decode(requestBody)).length > 0;
}

/** The error's body is worth reading: a GraphQL endpoint refuses a bare GET this way. */
export function mayBeEndpoint(status: number, mimeType: string): boolean {
  return (status === 400 || status === 405) && mimeType.endsWith('json');
}

/** Recognises an API's definition or endpoint by content, whatever its name and stated type. */
export function detectApi(exchange: Exchange): ApiKind | undefined {
  const { body, mimeType } = exchange;
  if (!body || body.length < SMALLEST || body.length > LARGEST || NOT_TEXT.test(mimeType)) {
    return undefined;
  }
  if (isGraphqlCall(exchange)) return 'graphql';
  if (/^\s*</.test(decoder.decode(body.subarray(0, 256)))) return undefined;
  const text = decoder.decode(body);
  if (/^\s*\{/.test(text)) {
    const json = /"(?:openapi|swagger\w*|__schema|errors)"/.test(text) && parseJson(text);
    return json ? kindOfJson(json) : undefined;
  }
  // A manual may quote a definition, but is none.
  if (/^```|^\.\. code/m.test(text)) return undefined;
  const version = YAML_VERSION.exec(text)?.[1];
  if (version && YAML_BODY.test(text)) return version as ApiKind;
  return SCHEMA.test(text) ? 'graphql' : undefined;
}
