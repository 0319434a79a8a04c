// `npm start` opens the browser, `npm start -- <url>` crawls, and a named command is passed on.
const NAMED = /^(crawl|resume|export|runs|open|worker|help|-h|--help|-V|--version)$/;

const [first] = process.argv.slice(2);
if (first === undefined) process.argv.push('open');
else if (!NAMED.test(first)) process.argv.splice(2, 0, 'crawl');

// npm has moved to the project's root, but the user's paths are relative to where they were.
process.chdir(process.env.INIT_CWD ?? '.');
await import('../.output/cli/dragline.mjs');
