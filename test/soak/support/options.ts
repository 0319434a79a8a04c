import { parseArgs } from 'node:util';

/** Each option is read as its default's type. A list is given with commas. */
export function readOptions<Options extends object>(defaults: Options): Options {
  const options = Object.fromEntries(
    Object.keys(defaults).map((name) => [name, { type: 'string' as const }]),
  );
  const given = Object.entries(parseArgs({ options }).values).map(([name, text]) => {
    const fallback = defaults[name];
    const value = Array.isArray(fallback) ? text.split(',') : Number(text);
    const isValid = Array.isArray(value) ? value.every((it) => fallback.includes(it)) : value >= 0;
    if (isValid) return [name, value];
    console.error(`--${name} cannot be "${text}". By default it is ${fallback}.`);
    return process.exit(2);
  });
  return { ...defaults, ...Object.fromEntries(given) };
}
