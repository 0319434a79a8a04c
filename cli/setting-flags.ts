import { Option } from 'commander';
import { helpFor } from '../lib/settings/help';
import { flagOf, SETTING_NAMES, SETTINGS, type SettingName } from '../lib/settings/table';

export type GivenSettings = Partial<Record<SettingName, unknown>>;

export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

/** How a setting's value is written after its flag. */
export function placeholderOf(name: SettingName): string | undefined {
  const setting = SETTINGS[name];
  switch (setting.kind) {
    case 'toggle':
      return undefined;
    case 'choice':
      return setting.choices.join('|');
    case 'list':
      return setting.item;
    default:
      return setting.kind;
  }
}

export function defaultOf(name: SettingName): string {
  const value: unknown = SETTINGS[name].default;
  if (typeof value === 'boolean') return value ? 'on' : 'off';
  return String(value) || 'none';
}

/** No option has a default of its own, so that a flag left out cannot override a workflow file. */
export function settingOptions(name: SettingName): Option[] {
  const { kind, group } = SETTINGS[name];
  const flag = flagOf(name);
  const description = `${helpFor(name, true)} (default: ${defaultOf(name)})`;
  if (kind === 'toggle') {
    return [
      new Option(flag, description).helpGroup(`${group}:`),
      new Option(flag.replace('--', '--no-')).hideHelp(),
    ];
  }
  const option = new Option(`${flag} <${placeholderOf(name)}>`, description).helpGroup(`${group}:`);
  return [kind === 'list' ? option.argParser(collect) : option];
}

/** The settings among a command's options. */
export function givenSettings(options: GivenSettings): GivenSettings {
  const given = SETTING_NAMES.filter((name) => options[name] !== undefined);
  return Object.fromEntries(given.map((name) => [name, options[name]]));
}
