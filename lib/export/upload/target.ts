import * as v from 'valibot';
import { InputError } from '../../protocol/input-error';
import type { UploadTarget } from '../../store/records';

const text = (label: string) => v.pipe(v.string(`The upload's ${label} must be text.`), v.trim());

const ENDPOINT = v.pipe(
  text('endpoint'),
  v.transform((endpoint) => (endpoint.includes('://') ? endpoint : `https://${endpoint}`)),
  v.check(
    (endpoint) => /^https?:/i.test(endpoint) && URL.canParse(endpoint),
    "The upload's endpoint must be an address such as https://s3.eu-west-1.amazonaws.com.",
  ),
  v.transform((endpoint) => new URL(endpoint)),
  // A target is written to workflow files, so there must be no room in it for a secret.
  v.check(
    (url) => !(url.username || url.password || url.search || url.hash),
    "The upload's endpoint cannot hold keys or a query. Keys have their own fields.",
  ),
  v.transform((url) => url.origin + url.pathname.replace(/\/+$/, '')),
);

const TARGET = v.object(
  {
    id: v.pipe(text('id'), v.nonEmpty('The upload target needs an id.')),
    endpoint: ENDPOINT,
    region: v.pipe(
      v.optional(text('region'), ''),
      v.regex(/^[\w-]*$/, "The upload's region must be a name such as eu-west-1."),
      v.transform((region) => region || 'us-east-1'),
    ),
    bucket: v.pipe(
      text('bucket'),
      v.regex(/^[a-z\d][\w.-]*$/i, "The upload's bucket must be a name, without s3:// or slashes."),
    ),
    prefix: v.pipe(
      v.optional(text('prefix'), ''),
      v.check(
        (prefix) => !/(^|\/)\.\.?(\/|$)/.test(prefix),
        `The upload's prefix cannot hold "." or ".." as a folder.`,
      ),
      v.transform((prefix) => prefix.replace(/^\/+/, '')),
    ),
  },
  'An upload target needs an id, an endpoint and a bucket.',
);

/** Checks a target from a form or a workflow file, and drops any field that is not a target's. */
export function parseUploadTarget(input: unknown): UploadTarget {
  const result = v.safeParse(TARGET, input, { abortEarly: true });
  if (!result.success) throw new InputError(result.issues[0].message);
  return result.output;
}
