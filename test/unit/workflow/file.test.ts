import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { RUN_FORMATS } from '../../../lib/export/catalog';
import { InputError } from '../../../lib/protocol/input-error';
import { parseSettings } from '../../../lib/settings/parse';
import { parseWorkflowFile, readWorkflowFile, workflowFileText } from '../../../lib/workflow/file';
import { parsePlan } from '../../../lib/workflow/plan';

const file = (fields) => JSON.stringify({ urls: ['https://app.example/'], ...fields });

describe('workflow files', () => {
  test('a URL list is enough', () => {
    expect(
      parseWorkflowFile('{"urls": ["https://app.example/a", "", "https://app.example/a"]}'),
    ).toEqual({
      name: 'app.example',
      urls: ['https://app.example/a'],
      manual: false,
      settings: parseSettings(),
      formats: [],
      folder: '',
    });
  });

  test('what is saved loads as the same workflow', () => {
    const plans = fc.record({
      name: fc.string({ unit: 'grapheme' }),
      urls: fc.array(
        fc.nat().map((n) => `https://app.example/${n}?view=all`),
        { minLength: 1 },
      ),
      manual: fc.boolean(),
      formats: fc.subarray([...RUN_FORMATS]),
      folder: fc.constantFrom('', 'Audits', 'Audits\\2027\\', 'Prüfung/Q1'),
      settings: fc.record(
        {
          depth: fc.integer({ min: 0, max: 1000 }),
          render: fc.boolean(),
          minDifference: fc.constantFrom('auto', 0, 2.5),
          exclude: fc.subarray(['a,b', '/\\d+$/', '"quoted"']),
        },
        { requiredKeys: [], noNullPrototype: true },
      ),
    });
    fc.assert(
      fc.property(plans, fc.constantFrom(undefined, 'hour', 'day', 'week'), (given, every) => {
        const saved = { plan: parsePlan(given), every };
        expect(readWorkflowFile(workflowFileText(saved))).toEqual(saved);
      }),
      { seed: 5 },
    );
  });

  test('a saved file holds no credential', () => {
    const urls = [
      'https://ann:hunter2pass@app.example/',
      'https://app.example/?access_token=Zk81hQx7Lm29PaVw',
    ];
    const upload = {
      id: 'u',
      endpoint: 's3.example',
      bucket: 'b',
      secretAccessKey: 'wJalrXUtnFEMI',
    };
    const plan = { ...parsePlan({ urls, upload }), proxyPassword: 'proxy-secret' };
    const text = workflowFileText({ plan });
    expect(text).toContain('s3.example');
    expect(text).not.toMatch(/hunter2pass|Zk81hQx7Lm29PaVw|wJalrXUtnFEMI|proxy-secret/);
  });

  test('a byte order mark and Windows line ends are read', () => {
    expect(
      parseWorkflowFile('\ufeff{\r\n"name": "Wiki",\r\n"urls": ["wiki.example"]\r\n}\r\n').name,
    ).toBe('Wiki');
  });

  test.each([
    ['', 'it is empty'],
    ['// Mine\n{}', 'unexpected "/"'],
    [file({ name: 'Pr\ufffdfung' }), 'saved as UTF-8'],
    ['{\n"urls": ["a.example"],\n}', '(line 3)'],
    ['["https://app.example/"]', 'must be a JSON object'],
    ['null', 'must be a JSON object'],
    ['{}', '"urls" is missing'],
    [file({ urls: [] }), 'at least one URL'],
    [file({ urls: 'https://app.example/' }), '"urls" must be a list'],
    [file({ urls: ['ftp://app.example/'] }), 'ftp'],
    [file({ setings: {} }), '"setings" is not a field'],
    [file({ settings: [] }), '"settings" must be an object'],
    [file({ settings: { dept: 1 } }), 'no setting named "dept"'],
    [file({ settings: { depth: -1 } }), 'from 0 to 1000'],
    [file({ formats: ['pdf'] }), '"formats" can hold only'],
    [file({ folder: '../elsewhere' }), 'under Downloads'],
    [file({ folder: 'C:\\Audits' }), 'under Downloads'],
    [file({ folder: '/Audits' }), 'under Downloads'],
    [file({ every: 'month' }), '"every" must be one of'],
    [file({ dragline: 2 }), 'has format 2'],
  ])('%s is refused with its cause', (text, cause) => {
    expect(() => parseWorkflowFile(text)).toThrow(InputError);
    expect(() => parseWorkflowFile(text)).toThrow(cause);
  });
});
