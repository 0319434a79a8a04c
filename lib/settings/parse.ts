import * as v from 'valibot';
import { InputError } from '../protocol/input-error';
import { flagOf, SETTING_NAMES, SETTINGS, type SettingName, type Settings } from './table';

/** Why `value` is no good for the setting, or nothing when it is. */
export function problemWith(name: SettingName, value: unknown): string | undefined {
  return v.safeParse(SETTINGS[name].schema, value).issues?.[0].message;
}

/** Checks `given` against the table and fills in the defaults. */
export function parseSettings(given: Partial<Record<string, unknown>> = {}): Settings {
  const unknown = Object.keys(given).find((name) => !Object.hasOwn(SETTINGS, name));
  if (unknown) throw new InputError(`There is no setting named ${JSON.stringify(unknown)}.`);

  const entries = SETTING_NAMES.map((name) => {
    const result = v.safeParse(SETTINGS[name].schema, given[name] ?? SETTINGS[name].default);
    if (result.success) return [name, result.output];
    const [{ message, input }] = result.issues;
    // A rejected proxy address may hold a password.
    const shown = name === 'proxy' ? '' : `, not ${JSON.stringify(input)}`;
    throw new InputError(`${flagOf(name)} ${message}${shown}.`);
  });
  return Object.fromEntries(entries) as Settings;
}
