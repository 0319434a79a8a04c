/** A change too small for one decimal is still shown as a change. */
export function formatPercent(percent: number): string {
  if (percent > 0 && percent < 0.1) return '<0.1%';
  return `${percent.toFixed(percent < 10 && percent > 0 ? 1 : 0)}%`;
}
