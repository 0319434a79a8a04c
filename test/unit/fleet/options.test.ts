import { expect, test } from 'vitest';
import { fleetToCoordinate, fleetToResume } from '../../../cli/fleet/options';
import { parseRedisUrl } from '../../../cli/fleet/redis';
import { checkForWorkers } from '../../../lib/fleet/refusals';
import { parseSettings } from '../../../lib/settings/parse';

test.each([
  ['queue.test', 'redis://queue.test', { host: 'queue.test', port: 6379, db: 0 }],
  ['redis://:a%2Fb@[::1]:7000/2', 'redis://[::1]:7000/2', { host: '::1', password: 'a/b', db: 2 }],
  ['redis://hunter2@h', 'redis://h', { username: undefined, password: 'hunter2' }],
  ['rediss://ada:hunter2@h', 'rediss://ada:@h', { username: 'ada', password: 'hunter2', tls: {} }],
  ['redis://ada:@h', 'redis://ada:@h', { username: 'ada', password: undefined }],
])('%s is shown as %s', (given, shown, options) => {
  expect(parseRedisUrl(given)).toMatchObject({ shown, options });
});

test.each([
  'redis://:hunter/2@h',
  'redis://ada:12#hunter@h',
  'redis://h?password=hunter',
  'http://:hunter@h',
  '',
])('%j is refused without being quoted', (given) => {
  expect(() => parseRedisUrl(given)).toThrow(/^--redis must be (?!.*hunter)/);
});

test.each([
  [{ store: undefined }, '--redis and --store go together'],
  [{ signIn: true }, '--sign-in cannot be used with --redis'],
  [{ cookies: 'a.txt' }, '--cookies cannot be used with --redis'],
  [{ store: 's3://key:hunter@bucket' }, /without keys\.$/],
  [{ store: 'https://bucket.test' }, '--store must be a folder'],
])('a crawl with %j is refused', (options, message) => {
  expect(() => fleetToCoordinate({ redis: 'h', store: 'shared', ...options })).toThrow(message);
});

test('a run that began on one machine stays there', () => {
  expect(() => fleetToResume({ id: 'a' }, { redis: 'h', store: 's' })).toThrow('began without');
});

test.each([
  [{ urls: ['https://ada:hunter2@a.test/'] }, 'start URL https://a.test/ cannot'],
  [{ urls: ['https://a.test/?access_token=q7Zk2Lw9Xc4Vb8Nm1Rt5'] }, '?access_token=redacted'],
  [{ manual: true }, 'A manual workflow cannot'],
  [{ settings: { formPrompt: 'all' } }, '--form-prompt all cannot'],
  [{ settings: { closeDialogs: false } }, '--no-close-dialogs cannot'],
])('workers are not given %j', (plan, message) => {
  const settings = parseSettings(plan.settings ?? {});
  expect(() => checkForWorkers({ ...plan, settings })).toThrow(message);
});
