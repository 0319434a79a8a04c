import { CircleDashed, CircleMinus, CircleX, FileText, type LucideIcon } from 'lucide-preact';
import type { VNode } from 'preact';
import { explain, remedyFor } from '../../../lib/crawl/reasons';
import { SETTINGS } from '../../../lib/settings/table';
import type { ApiKind, Entry, Outcome } from '../../../lib/store/records';
import type { Tone } from '../../controls/tone';

export const OUTCOMES: Record<Outcome, { label: string; icon: LucideIcon; tone: Tone }> = {
  captured: { label: 'Captured', icon: FileText, tone: 'accent' },
  failed: { label: 'Failed', icon: CircleX, tone: 'danger' },
  skipped: { label: 'Skipped', icon: CircleMinus, tone: 'warning' },
  queued: { label: 'Queued', icon: CircleDashed, tone: 'neutral' },
};

const API_NAMES: Record<ApiKind, string> = {
  openapi: 'OpenAPI',
  swagger: 'Swagger',
  graphql: 'GraphQL',
};

export function reasonOf({ outcome, reason, detail }: Entry): string {
  if (!reason) return outcome === 'queued' ? 'Not visited yet' : '';
  return detail ? `${explain(reason).text}: ${detail}` : explain(reason).text;
}

export function settingFor({ reason, status }: Entry): { label: string; help: string } | undefined {
  const name = reason && remedyFor(reason, status);
  return name ? SETTINGS[name] : undefined;
}

export function OutcomeIcon({ entry }: { entry: Entry }): VNode {
  const { label, icon: Icon, tone } = OUTCOMES[entry.outcome];
  return (
    <span class="outcome" data-tone={tone} role="img" aria-label={label} title={label}>
      <Icon aria-hidden />
    </span>
  );
}

export function OutcomeTags({ entry }: { entry: Entry }): VNode {
  const { api, post, status = 0, reason } = entry;
  return (
    <span class="row wide-only">
      {post && <span class="tag">POST</span>}
      {api && (
        <span class="tag" data-tone="accent">
          {API_NAMES[api]}
        </span>
      )}
      {reason === 'incomplete' && (
        <span class="tag" data-tone="warning">
          Incomplete
        </span>
      )}
      {status >= 400 && (
        <span class="tag" data-tone="danger">
          {status}
        </span>
      )}
    </span>
  );
}
