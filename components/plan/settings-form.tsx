import { RotateCcw } from 'lucide-preact';
import { Fragment, type VNode } from 'preact';
import { SETTING_NAMES, SETTINGS, type SettingName } from '../../lib/settings/table';
import { changedSettings } from '../../lib/workflow/plan';
import { Button } from '../controls/button';
import { TextField } from '../controls/field';
import { Fold } from '../controls/fold';
import { DeliveryForm } from './delivery-form';
import { SettingField } from './setting-field';
import type { PlanForm } from './use-plan-form';

const isCommon = (name: SettingName) => 'common' in SETTINGS[name];
const RARE_BY_GROUP = Map.groupBy(
  SETTING_NAMES.filter((name) => !isCommon(name)),
  (name) => SETTINGS[name].group,
);

/** Made from the settings table, with the rare ones folded away. */
export function SettingsForm({ form }: { form: PlanForm }): VNode {
  const { settings, formats, upload } = form.plan;
  const changed = changedSettings(settings);
  const changedRare = changed.filter((name) => !isCommon(name)).length;
  const delivery = [
    ...formats.map((format) => format.toUpperCase()),
    ...(upload ? ['upload'] : []),
  ];

  const fields = (names: SettingName[]) => (
    <div class="fields">
      {names.map((name) => (
        <Fragment key={name}>
          <SettingField
            name={name}
            value={settings[name]}
            onChange={(value) => form.change({ settings: { ...settings, [name]: value } })}
          />
          {name === 'proxyUser' && (
            <TextField
              secret
              label="Proxy password"
              help="Never exported or written to a workflow file."
              value={form.secrets.proxyPassword}
              onInput={(proxyPassword) => form.changeSecrets({ proxyPassword })}
            />
          )}
        </Fragment>
      ))}
    </div>
  );

  return (
    <section class="card stack settings" aria-label="Settings">
      <div class="row card-title">
        <h2 class="grow">Settings</h2>
        {changed.length > 0 && (
          <Button
            variant="quiet"
            size="small"
            icon={RotateCcw}
            onClick={() => form.change({ settings: {} })}
          >
            Reset {changed.length} changed
          </Button>
        )}
      </div>
      {fields(SETTING_NAMES.filter(isCommon))}
      <Fold title="More settings" note={changedRare > 0 ? `${changedRare} changed` : undefined}>
        {[...RARE_BY_GROUP].map(([group, names]) => (
          <fieldset key={group}>
            <legend>{group}</legend>
            {fields(names)}
          </fieldset>
        ))}
      </Fold>
      <Fold
        title="When a run ends"
        note={delivery.length > 2 ? `${delivery[0]} and more` : delivery.join(', ')}
      >
        <DeliveryForm form={form} />
      </Fold>
    </section>
  );
}
