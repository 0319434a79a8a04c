export interface Column {
  name: string;
  /** As in an .idt file: s text, l localizable text, i integer, then the width. Capital: nullable. */
  type: `${'s' | 'S' | 'l' | 'L' | 'i' | 'I'}${number}`;
  isKey?: boolean;
  category?: string;
  /** The table whose first column this one points into. */
  references?: string;
}

const column = (name: string, type: Column['type'], category?: string, references?: string) => ({
  name,
  type,
  category,
  references,
});
const key = (name: string, type: Column['type'], references?: string): Column => ({
  ...column(name, type, type.startsWith('s') ? 'Identifier' : undefined, references),
  isKey: true,
});

const SEQUENCE = [
  key('Action', 's72'),
  column('Condition', 'S255', 'Condition'),
  column('Sequence', 'I2'),
];

/** The Windows Installer tables that a package of plain files needs. */
export const SCHEMA = {
  Property: [key('Property', 's72'), column('Value', 'l0', 'Text')],
  Directory: [
    key('Directory', 's72'),
    column('Directory_Parent', 'S72', 'Identifier', 'Directory'),
    column('DefaultDir', 'l255', 'DefaultDir'),
  ],
  Component: [
    key('Component', 's72'),
    column('ComponentId', 'S38', 'Guid'),
    column('Directory_', 's72', 'Identifier', 'Directory'),
    column('Attributes', 'i2'),
    column('Condition', 'S255', 'Condition'),
    column('KeyPath', 'S72', 'Identifier', 'File'),
  ],
  Feature: [
    key('Feature', 's38'),
    column('Feature_Parent', 'S38', 'Identifier', 'Feature'),
    column('Title', 'L64', 'Text'),
    column('Description', 'L255', 'Text'),
    column('Display', 'I2'),
    column('Level', 'i2'),
    column('Directory_', 'S72', 'UpperCase', 'Directory'),
    column('Attributes', 'i2'),
  ],
  FeatureComponents: [key('Feature_', 's38', 'Feature'), key('Component_', 's72', 'Component')],
  CreateFolder: [key('Directory_', 's72', 'Directory'), key('Component_', 's72', 'Component')],
  File: [
    key('File', 's72'),
    column('Component_', 's72', 'Identifier', 'Component'),
    column('FileName', 'l255', 'Filename'),
    column('FileSize', 'i4'),
    column('Version', 'S72', 'Version'),
    column('Language', 'S20', 'Language'),
    column('Attributes', 'I2'),
    column('Sequence', 'i4'),
  ],
  Media: [
    key('DiskId', 'i2'),
    column('LastSequence', 'i4'),
    column('DiskPrompt', 'L64', 'Text'),
    column('Cabinet', 'S255', 'Cabinet'),
    column('VolumeLabel', 'S32', 'Text'),
    column('Source', 'S72', 'Property'),
  ],
  InstallUISequence: SEQUENCE,
  InstallExecuteSequence: SEQUENCE,
  AdminUISequence: SEQUENCE,
  AdminExecuteSequence: SEQUENCE,
  _Validation: [
    key('Table', 's32'),
    key('Column', 's32'),
    column('Nullable', 's4'),
    column('MinValue', 'I4'),
    column('MaxValue', 'I4'),
    column('KeyTable', 'S255', 'Identifier'),
    column('KeyColumn', 'I2'),
    column('Category', 'S32'),
    column('Set', 'S255', 'Text'),
    column('Description', 'S255', 'Text'),
  ],
} satisfies Record<string, Column[]>;

/** The two tables that describe the others. They are not described themselves. */
export const CATALOG = {
  _Tables: [key('Name', 's64')],
  _Columns: [key('Table', 's64'), key('Number', 'i2'), column('Name', 's64'), column('Type', 'i2')],
} satisfies Record<string, Column[]>;

/** Cells by column name. One that is left out is null. */
export type Row = Record<string, string | number | undefined>;

export type Tables = Record<Exclude<keyof typeof SCHEMA, '_Validation'>, Row[]>;
