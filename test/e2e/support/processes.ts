import { readdirSync, readFileSync } from 'node:fs';

const TICK_MS = 10;

/** A process can end between any two reads. */
function read(pid: number, file: string) {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch {
    return '';
  }
}

/** The Linux processes in the group that `leader` leads, as a launched browser does. */
export function processesOf(leader: number) {
  return readdirSync('/proc')
    .map(Number)
    .filter(Boolean)
    .flatMap((pid) => {
      const stat = read(pid, 'stat')
        .replace(/^.*\) /s, '')
        .split(' ')
        .map(Number);
      if (stat[2] !== leader) return [];
      const command = read(pid, 'cmdline');
      const type = /--(extension)-process/.exec(command) ?? /--type=(\w+)/.exec(command);
      const cpuMs = (stat[11] + stat[12]) * TICK_MS;
      return { pid, type: type?.[1] ?? 'browser', cpuMs };
    });
}

/** Proportional, so pages that processes share count once. */
export function memoryOf(pid: number) {
  return Number(/^Pss:\s+(\d+)/m.exec(read(pid, 'smaps_rollup'))?.[1] ?? 0) * 1024;
}
