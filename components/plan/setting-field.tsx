import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { helpFor } from '../../lib/settings/help';
import { problemWith } from '../../lib/settings/parse';
import { SETTINGS, type SettingName } from '../../lib/settings/table';
import { Checkbox, type ControlProps, Field } from '../controls/field';

interface SettingFieldProps {
  name: SettingName;
  /** The default when undefined. */
  value: unknown;
  onChange(value: unknown): void;
}

type InputProps = SettingFieldProps & { control: ControlProps };

const linesOf = (text: string) => text.split('\n').filter((line) => line.trim());

function ListInput({ control, value, onChange }: InputProps): VNode {
  // The list has no empty lines, but the text needs one while the next entry is begun.
  const [typed, setTyped] = useState('');
  const stored = (value as string[]).join('\n');
  return (
    <textarea
      {...control}
      rows={1}
      spellcheck={false}
      placeholder="One on each line"
      value={linesOf(typed).join('\n') === stored ? typed : stored}
      onInput={({ currentTarget }) => {
        setTyped(currentTarget.value);
        onChange(linesOf(currentTarget.value));
      }}
    />
  );
}

function SettingInput(props: InputProps): VNode {
  const { control, name, value, onChange } = props;
  const setting = SETTINGS[name];
  if (setting.kind === 'list') return <ListInput {...props} />;
  if (setting.kind === 'choice') {
    return (
      <select {...control} value={String(value)} onChange={(e) => onChange(e.currentTarget.value)}>
        {setting.choices.map((choice) => (
          <option key={choice}>{choice}</option>
        ))}
      </select>
    );
  }
  const input = { ...control, value: String(value), autocomplete: 'off', spellcheck: false };
  if (setting.kind === 'number') {
    const range = { min: setting.min, max: setting.max, step: setting.whole ? 1 : 'any' };
    return (
      <input {...input} {...range} type="number" onInput={(e) => onChange(e.currentTarget.value)} />
    );
  }
  const suggestions = setting.kind === 'text' ? setting.suggestions : [];
  if (suggestions.length === 0) {
    return <input {...input} type="text" onInput={(e) => onChange(e.currentTarget.value)} />;
  }
  return (
    <>
      <input
        {...input}
        type="text"
        list={`${control.id}-list`}
        onInput={(e) => onChange(e.currentTarget.value)}
      />
      <datalist id={`${control.id}-list`}>
        {suggestions.map((suggestion) => (
          <option key={suggestion} value={suggestion} />
        ))}
      </datalist>
    </>
  );
}

/** The control for one row of the settings table. */
export function SettingField({ name, value: given, onChange }: SettingFieldProps): VNode {
  const { kind, label, default: initial } = SETTINGS[name];
  const help = helpFor(name, import.meta.env.FIREFOX);
  const value = given ?? initial;
  if (kind === 'toggle') {
    return <Checkbox label={label} help={help} checked={value === true} onChange={onChange} />;
  }
  const problem = problemWith(name, value);
  return (
    <Field
      label={label}
      help={help}
      problem={problem && `${kind === 'list' ? 'Each line' : 'This'} ${problem}.`}
      class={kind === 'list' || kind === 'text' ? '' : 'beside'}
    >
      {(control) => <SettingInput {...{ control, name, value, onChange }} />}
    </Field>
  );
}
