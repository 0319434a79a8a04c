import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { RUN_FORMATS } from '../../lib/export/catalog';
import { send } from '../../lib/protocol/transport';
import type { UploadTarget } from '../../lib/store/records';
import { problemWithFolder } from '../../lib/workflow/plan';
import { Banner, ErrorBanner } from '../controls/banner';
import { Button } from '../controls/button';
import { Checkbox, TextField } from '../controls/field';
import { offerOf } from '../export/formats';
import { useAction } from '../use-action';
import type { PlanForm } from './use-plan-form';

const TARGET_FIELDS = [
  { key: 'endpoint', label: 'Endpoint', placeholder: 'https://s3.eu-west-1.amazonaws.com' },
  { key: 'region', label: 'Region', placeholder: 'us-east-1' },
  { key: 'bucket', label: 'Bucket', placeholder: '' },
  { key: 'prefix', label: 'Key prefix', placeholder: 'captures/' },
] as const;

const KEY_FIELDS = [
  { key: 'accessKeyId', label: 'Access key ID', secret: false },
  { key: 'secretAccessKey', label: 'Secret access key', secret: true },
] as const;

function UploadFields({ form, target }: { form: PlanForm; target: UploadTarget }): VNode {
  const action = useAction([form.edits]);
  const [worksFor, setWorksFor] = useState<unknown>();
  const [hasKeys, setHasKeys] = useState(false);
  const entered = JSON.stringify([target, form.secrets]);
  useEffect(() => {
    send('upload.hasKeys', { target }).then(setHasKeys, () => setHasKeys(false));
  }, [target]);

  async function test(): Promise<void> {
    setWorksFor(undefined);
    await send('upload.check', { target: await form.storeKeys() });
    setWorksFor(entered);
  }

  return (
    <>
      <div class="fields">
        {TARGET_FIELDS.map(({ key, ...field }) => (
          <TextField
            key={key}
            {...field}
            value={target[key]}
            onInput={(value) => form.change({ upload: { ...target, [key]: value } })}
          />
        ))}
        {KEY_FIELDS.map(({ key, ...field }) => (
          <TextField
            key={key}
            {...field}
            placeholder={hasKeys ? 'Saved' : ''}
            value={form.secrets[key]}
            onInput={(value) => form.changeSecrets({ [key]: value })}
          />
        ))}
      </div>
      <div class="row">
        <Button busy={action.busy} onClick={() => action.run(test)}>
          Test the connection
        </Button>
      </div>
      <ErrorBanner error={action.error} />
      {worksFor === entered && <Banner tone="good">The bucket accepts these keys.</Banner>}
    </>
  );
}

/** The formats to write when a run ends, and where they go. */
export function DeliveryForm({ form }: { form: PlanForm }): VNode {
  const { formats, folder, upload } = form.plan;
  const folderProblem = problemWithFolder(folder);
  const newTarget = () => ({
    id: crypto.randomUUID(),
    endpoint: '',
    region: '',
    bucket: '',
    prefix: '',
  });
  return (
    <>
      <fieldset>
        <legend>Write these files</legend>
        <div class="fields">
          {RUN_FORMATS.map((format) => (
            <Checkbox
              key={format}
              {...offerOf(format)}
              checked={formats.includes(format)}
              onChange={(on) =>
                form.change({
                  formats: on ? [...formats, format] : formats.filter((f) => f !== format),
                })
              }
            />
          ))}
        </div>
      </fieldset>
      <TextField
        label="Output folder"
        help="Under Downloads. Empty: Downloads itself."
        problem={folderProblem && `This ${folderProblem}.`}
        value={folder}
        onInput={(folder) => form.change({ folder })}
      />
      <Checkbox
        label="Upload the files"
        help="To S3-compatible storage. The keys stay in this browser."
        checked={!!upload}
        onChange={(on) => form.change({ upload: on ? newTarget() : undefined })}
      />
      {upload && <UploadFields form={form} target={upload} />}
    </>
  );
}
