/** Relations of a `<link>` or a Link header that name part of the page, or no page at all. */
const NOT_A_PAGE =
  /stylesheet|icon|preload|preconnect|dns-prefetch|pingback|webmention|edituri|apple-touch|compression-dictionary/i;

const ASSET = /\.(?:css|m?js|map|png|jpe?g|gif|webp|avif|svg|ico|cur|bmp|woff2?|[ot]tf|eot|htc)$/i;
const LITERAL = String.raw`(["'])([^"'\s]+)\1\s*(?=[,;)}]|$)`;
const REDIRECT = new RegExp(String.raw`\blocation(?:\.href)?\s*=\s*${LITERAL}`, 'gm');
const REDIRECT_CALL = new RegExp(String.raw`\blocation\.(?:replace|assign)\(\s*${LITERAL}`, 'g');
const POP_UP = new RegExp(String.raw`(?:\bwindow\.|(?<![.\w]))open\(\s*${LITERAL}`, 'g');

export function sourceOfRelation(rel: string): 'manifest' | 'link' | undefined {
  if (/\bmanifest\b/i.test(rel)) return 'manifest';
  return NOT_A_PAGE.test(rel) ? undefined : 'link';
}

/** By its ending, the URL is part of a page's look and not a document of its own. */
export function isAsset(url: string): boolean {
  return ASSET.test(url.replace(/[?#].*/s, ''));
}

/** The URL in a Refresh header or its `<meta>` twin. */
export function refreshTarget(content: string): string | undefined {
  return /^\s*[\d.]+\s*[;,\s]\s*(?:url\s*=\s*)?["']?([^"']+)/i.exec(content)?.[1]?.trim();
}

function literals(code: string, ...expressions: RegExp[]): string[] {
  return expressions.flatMap((it) => Array.from(code.matchAll(it), (match) => match[2] ?? ''));
}

export function popUpTargets(code: string): string[] {
  return literals(code, POP_UP);
}

export function redirectTargets(code: string): string[] {
  return literals(code, REDIRECT, REDIRECT_CALL);
}

/** Short and free of functions, so what it does, it does on load and not at a click. */
export function runsAtOnce(code: string): boolean {
  return code.length < 1000 && !/function|=>|setTimeout|setInterval|confirm/.test(code);
}
