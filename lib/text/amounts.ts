// The screens and the command are in English, so their numbers are too.
const COUNT = new Intl.NumberFormat('en');
const SIZE_UNITS = ['B', 'KB', 'MB', 'GB', 'TB'];

export function formatCount(count: number): string {
  return COUNT.format(count);
}

/** "1 page", "1,200 pages". */
export function plural(count: number, one: string, many = `${one}s`): string {
  return `${formatCount(count)} ${count === 1 ? one : many}`;
}

export function formatSize(bytes: number): string {
  let size = bytes;
  let unit = 0;
  for (; size >= 999.5 && unit < SIZE_UNITS.length - 1; unit++) size /= 1000;
  return `${size.toFixed(unit > 0 && size < 9.95 ? 1 : 0)} ${SIZE_UNITS[unit]}`;
}

export function formatDuration(milliseconds: number): string {
  const seconds = Math.max(0, Math.round(milliseconds / 1000));
  const minutes = Math.floor(seconds / 60);
  if (minutes === 0) return `${seconds} s`;
  if (minutes < 60) return `${minutes} min ${seconds % 60} s`;
  return `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}
