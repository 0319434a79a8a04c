import { SETTINGS, type SettingName } from './table';

/** A setting's help, with what Firefox cannot do of it where that may be the browser. */
export function helpFor(name: SettingName, mayBeFirefox: boolean): string {
  const { help, inFirefox }: { help: string; inFirefox?: string } = SETTINGS[name];
  return mayBeFirefox && inFirefox ? `${help} In Firefox, ${inFirefox}.` : help;
}
