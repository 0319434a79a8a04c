import { defaultOf, placeholderOf } from '../cli/setting-flags';
import { helpFor } from '../lib/settings/help';
import { flagOf, SETTING_NAMES, SETTINGS, type SettingName } from '../lib/settings/table';

const INTRODUCTION = `# Settings

<!-- Written by \`npm run docs\` from lib/settings/table.ts. -->

The same settings serve the side panel, workflows and the command. An on/off flag also has a \`--no-\`
form, and a list flag may be repeated. A run keeps a copy of the settings that it started with.`;

function valuesOf(name: SettingName): string {
  const setting = SETTINGS[name];
  if (setting.kind === 'number') return `${setting.min} to ${setting.max}`;
  if (setting.kind === 'list') return `list of ${setting.item}s`;
  return placeholderOf(name)?.replaceAll('|', ', ') ?? 'on, off';
}

function rowOf(name: SettingName): string {
  const { label } = SETTINGS[name];
  return `| \`${flagOf(name)}\` | ${label} | ${valuesOf(name)} | ${defaultOf(name)} | ${helpFor(name, true)} |`;
}

/** The text of docs/settings.md. */
export function settingsPage(): string {
  const groups = new Set(SETTING_NAMES.map((name) => SETTINGS[name].group));
  const sections = [...groups].map((group) =>
    [
      `## ${group}\n`,
      '| Flag | On screen | Values | Default | Meaning |',
      '|---|---|---|---|---|',
      ...SETTING_NAMES.filter((name) => SETTINGS[name].group === group).map(rowOf),
    ].join('\n'),
  );
  return `${[INTRODUCTION, ...sections].join('\n\n')}\n`;
}
