import * as v from 'valibot';
import { patternProblem } from '../crawl/patterns';

/** What a form or a flag needs to know to take a value, with the schema that checks it. */
interface Kind<Name extends string, Value> {
  kind: Name;
  default: Value;
  schema: v.GenericSchema<unknown, Value>;
}

interface NumberKind extends Kind<'number', number> {
  min: number;
  max: number;
  whole: boolean;
}

/** Flags and form fields hand over numbers as text. */
function numberBetween(min: number, max: number, whole: boolean, message: string) {
  return v.pipe(
    v.union([v.number(), v.pipe(v.string(), v.trim(), v.decimal(message))], message),
    v.transform(Number),
    v.check((value) => value >= min && value <= max && (!whole || value % 1 === 0), message),
  );
}

export function integer(initial: number, min: number, max: number): NumberKind {
  const schema = numberBetween(min, max, true, `must be a whole number from ${min} to ${max}`);
  return { kind: 'number', default: initial, min, max, whole: true, schema };
}

export function seconds(initial: number, min: number, max: number): NumberKind {
  const schema = numberBetween(min, max, false, `must be from ${min} to ${max} seconds`);
  return { kind: 'number', default: initial, min, max, whole: false, schema };
}

export function percentOrAuto(): Kind<'percent', number | 'auto'> {
  const message = 'must be "auto" or a percentage from 0 to 100';
  const schema = v.union([v.literal('auto'), numberBetween(0, 100, false, message)], message);
  return { kind: 'percent', default: 'auto', schema };
}

export function toggle(initial: boolean): Kind<'toggle', boolean> {
  return { kind: 'toggle', default: initial, schema: v.boolean('must be true or false') };
}

export function choice<const Choice extends string>(
  initial: NoInfer<Choice>,
  choices: Choice[],
): Kind<'choice', Choice> & { choices: Choice[] } {
  const schema = v.picklist(choices, `must be one of ${choices.join(', ')}`);
  return { kind: 'choice', default: initial, choices, schema };
}

function textThat(isValid: (value: string) => boolean, message: string) {
  return v.pipe(v.string('must be text'), v.trim(), v.check(isValid, message));
}

const TEXT_FORMS = {
  header: textThat((value) => /^[ -~]*$/.test(value), 'must be one line of plain ASCII text'),
  proxy: textThat(
    (value) => value === '' || /^((https?|socks[45]):\/\/)?[^\s/@]+:\d{1,5}\/?$/i.test(value),
    'must be an address with a port, such as proxy.example:8080, without an account',
  ),
  domain: textThat(
    (value) => !/\s/.test(value) && URL.canParse(value.includes('://') ? value : `http://${value}`),
    'must be a domain, such as cdn.example.com',
  ),
  pattern: v.pipe(
    v.string('must be text'),
    v.trim(),
    v.check(
      (value) => !patternProblem(value),
      ({ input }) => `must be text or a valid /regular expression/ (${patternProblem(input)})`,
    ),
  ),
};

export function text(
  initial: string,
  form: keyof typeof TEXT_FORMS,
  suggestions: string[] = [],
): Kind<'text', string> & { suggestions: string[] } {
  return { kind: 'text', default: initial, suggestions, schema: TEXT_FORMS[form] };
}

export function list(item: 'domain' | 'pattern'): Kind<'list', string[]> & { item: string } {
  return { kind: 'list', default: [], item, schema: v.array(TEXT_FORMS[item], 'must be a list') };
}
