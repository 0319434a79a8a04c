import { FileDown, FileUp, Plus, X } from 'lucide-preact';
import type { VNode } from 'preact';
import { useId, useRef, useState } from 'preact/hooks';
import { urlListCsv } from '../../lib/export/csv';
import { type UrlList as ParsedList, parseUrlList } from '../../lib/import/url-list';
import { plural } from '../../lib/text/amounts';
import { Banner, ErrorBanner } from '../controls/banner';
import { Button } from '../controls/button';
import { Field } from '../controls/field';
import { FileButton } from '../controls/file-button';
import { VirtualList } from '../controls/virtual-list';
import { saveFile } from '../save-file';
import { useAction } from '../use-action';
import type { PlanForm } from './use-plan-form';

interface Imported {
  added: number;
  problems: ParsedList['problems'];
}

function ImportReport({ added, problems }: Imported): VNode {
  return (
    <Banner tone={problems.length > 0 ? 'warning' : 'good'}>
      Added {plural(added, 'URL')}.
      {problems.length > 0 && (
        <>
          {' Left out:'}
          <VirtualList label="Lines left out" items={problems} rowHeight={58} maxHeight="150px">
            {({ line, text, reason }) => (
              <div class="small" title={`${text}\n${reason}`}>
                <p class="truncate">
                  <strong>Line {line}:</strong> {text}
                </p>
                <p class="two-lines muted">{reason}</p>
              </div>
            )}
          </VirtualList>
        </>
      )}
    </Banner>
  );
}

interface UrlListProps {
  form: PlanForm;
  /** Writes something better than the bare list, such as a run's URLs with their outcomes. */
  onExport?(): unknown;
}

export function UrlList({ form, onExport }: UrlListProps): VNode {
  const { urls } = form.plan;
  const [imported, setImported] = useState<Imported>();
  const [problem, setProblem] = useState<string>();
  const action = useAction();
  const box = useRef<HTMLInputElement>(null);
  const rowId = useId();

  function addList(input: string | Uint8Array): void {
    const { urls: found, problems } = parseUrlList(input);
    const all = [...new Set([...urls, ...found])];
    form.change({ urls: all });
    setImported({ added: all.length - urls.length, problems });
  }

  function addTyped(): void {
    setImported(undefined);
    try {
      if (form.typedUrl.trim()) form.takeTypedUrl();
      else setProblem('Type or paste a URL first.');
    } catch (error) {
      setProblem((error as Error).message);
    }
  }

  function remove(kept: string[]): void {
    form.change({ urls: kept });
    setImported(undefined);
    box.current?.focus();
  }

  const exportList = () => saveFile('urls.csv', urlListCsv(urls));
  return (
    <div class="stack url-list">
      <Field label="URL" problem={problem}>
        {(control) => (
          <div class="row">
            <input
              {...control}
              ref={box}
              type="text"
              inputMode="url"
              autocomplete="off"
              spellcheck={false}
              placeholder="Type or paste"
              value={form.typedUrl}
              onInput={({ currentTarget }) => {
                form.setTypedUrl(currentTarget.value);
                setProblem(undefined);
              }}
              onKeyDown={(event) => event.key === 'Enter' && !event.isComposing && addTyped()}
              onPaste={(event) => {
                const text = event.clipboardData?.getData('text') ?? '';
                if (!/[\r\n\t]/.test(text.trim())) return;
                event.preventDefault();
                void action.run(() => addList(text));
              }}
            />
            <Button icon={Plus} onClick={addTyped}>
              Add URL
            </Button>
          </div>
        )}
      </Field>
      {urls.length > 0 && (
        <VirtualList label="Start list" items={urls} rowHeight={32} maxHeight="146px">
          {(url, index) => (
            <div class="row">
              <span id={`${rowId}-${index}`} class="truncate grow" title={url}>
                {url}
              </span>
              <Button
                variant="quiet"
                size="small"
                icon={X}
                label="Remove URL"
                aria-describedby={`${rowId}-${index}`}
                onClick={() => remove(urls.toSpliced(index, 1))}
              />
            </div>
          )}
        </VirtualList>
      )}
      <div class="row wrap list-tools">
        <FileButton
          variant="quiet"
          size="small"
          icon={FileUp}
          accept=".csv,.tsv,.txt,text/*"
          onFile={(file) =>
            action.run(async () => addList(new Uint8Array(await file.arrayBuffer())))
          }
        >
          Import CSV
        </FileButton>
        <Button
          variant="quiet"
          size="small"
          icon={FileDown}
          disabled={!onExport && urls.length === 0}
          onClick={() => action.run(onExport ?? exportList)}
        >
          Export CSV
        </Button>
        {urls.length > 4 && (
          <Button variant="quiet" size="small" icon={X} onClick={() => remove([])}>
            Clear {plural(urls.length, 'URL')}
          </Button>
        )}
      </div>
      <ErrorBanner error={action.error} />
      {imported && !action.error && <ImportReport {...imported} />}
    </div>
  );
}
