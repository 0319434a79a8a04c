import { DomUtils, parseDocument } from 'htmlparser2';

const HINTS: Record<string, string> = {
  InvalidAccessKeyId: 'The access key ID is not known there.',
  SignatureDoesNotMatch: 'The keys are wrong.',
  ExpiredToken: 'The keys have expired.',
  AccessDenied: 'The keys are wrong, or may not write to this bucket.',
  NoSuchBucket: 'The bucket does not exist.',
  RequestTimeTooSkewed: "This computer's clock is wrong.",
  Redirect: 'The bucket is at another address: check the endpoint and the region.',
};

/** Trouble that may pass although its status is not a server error. */
const PASSING_CODES = /^(RequestTimeout|InternalError|SlowDown|IncompleteBody|BadDigest)$/;

const LONGEST_MESSAGE = 300;

export function xmlText(xml: string, element: string): string {
  const document = parseDocument(xml, { xmlMode: true });
  return DomUtils.textContent(DomUtils.getElementsByTagName(element, document, true, 1));
}

/** A request that the storage did not carry out. */
export class Refusal extends Error {
  override name = 'Refusal';

  constructor(
    message: string,
    readonly mayPass: boolean,
    readonly code = '',
  ) {
    super(message);
  }
}

/** Joining the parts of an upload can fail after its status 200 was sent, so the body decides too. */
export function refusalIn(
  response: Response,
  body: string,
  secrets: string[],
): Refusal | undefined {
  const { ok, status, type } = response;
  const isRedirect = type === 'opaqueredirect' || (status >= 300 && status < 400);
  const code = isRedirect ? 'Redirect' : xmlText(body, 'Code');
  if (ok && !code) return undefined;
  // The message goes into the run's log, which is exported, and servers quote the keys they reject.
  const said = secrets.reduce((text, key) => text.replaceAll(key, '…'), xmlText(body, 'Message'));
  const cause = (Object.hasOwn(HINTS, code) ? HINTS[code] : said) || 'The storage refused.';
  const message = `${cause} (${code || `status ${status}`})`.replace(/[\s\p{Cc}]+/gu, ' ');
  const isPassingStatus = (status >= 500 && status !== 501) || [408, 429].includes(status);
  return new Refusal(
    message.slice(0, LONGEST_MESSAGE),
    isPassingStatus || PASSING_CODES.test(code),
    code,
  );
}
