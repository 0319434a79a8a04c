import type { Row, Tables } from './schema';

/** Windows Installer's standard actions, at the positions that its documentation suggests. */
const POSITIONS = {
  ValidateProductID: 700,
  CostInitialize: 800,
  FileCost: 900,
  CostFinalize: 1000,
  ExecuteAction: 1300,
  InstallValidate: 1400,
  InstallInitialize: 1500,
  ProcessComponents: 1600,
  UnpublishFeatures: 1800,
  RemoveFiles: 3500,
  RemoveFolders: 3600,
  CreateFolders: 3700,
  InstallAdminPackage: 3900,
  InstallFiles: 4000,
  RegisterUser: 6000,
  RegisterProduct: 6100,
  PublishFeatures: 6300,
  PublishProduct: 6400,
  InstallFinalize: 6600,
};

type Action = keyof typeof POSITIONS;

function sequence(...actions: Action[]): Row[] {
  const all: Action[] = ['CostInitialize', 'FileCost', 'CostFinalize', ...actions];
  return all.map((Action) => ({ Action, Sequence: POSITIONS[Action] }));
}

const COPYING: Action[] = [
  'InstallValidate',
  'InstallInitialize',
  'InstallFiles',
  'InstallFinalize',
];

/** Copy files, list the product, and undo both. A package runs no code of its own. */
export const SEQUENCES = {
  InstallUISequence: sequence('ExecuteAction'),
  AdminUISequence: sequence('ExecuteAction'),
  AdminExecuteSequence: sequence(...COPYING, 'InstallAdminPackage'),
  InstallExecuteSequence: sequence(
    ...COPYING,
    'ValidateProductID',
    'ProcessComponents',
    'UnpublishFeatures',
    'RemoveFiles',
    'RemoveFolders',
    'CreateFolders',
    'RegisterUser',
    'RegisterProduct',
    'PublishFeatures',
    'PublishProduct',
  ),
} satisfies Partial<Tables>;
