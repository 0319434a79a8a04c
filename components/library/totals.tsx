import type { VNode } from 'preact';

export function Totals({ totals }: { totals: Record<string, string> }): VNode {
  return (
    <dl class="totals">
      {Object.entries(totals).map(([label, value]) => (
        <div key={label} class="card">
          <dt class="muted small">{label}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}
