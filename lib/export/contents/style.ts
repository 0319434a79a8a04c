/** The contents page's styles, in the extension's colours. */
export const STYLE = `
:root {
  color-scheme: light dark;
  --page: #f6f5f0; --surface: #fff; --sunken: #eeede6; --line: #e0ded4; --edge: #8d918a;
  --text: #1b2422; --muted: #58625e; --accent: #11665a; --accent-soft: #dff0ea;
  --warning: #7a4e00; --warning-soft: #fcf0d4; --danger: #a82b20; --danger-soft: #fbe7e3;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #121716; --surface: #1a211f; --sunken: #242d2b; --line: #2d3835; --edge: #66746f;
    --text: #e8ede9; --muted: #a0aea8; --accent: #6fd3bd; --accent-soft: #173630;
    --warning: #f5c56b; --warning-soft: #382c12; --danger: #ff9f94; --danger-soft: #3e1f1c;
  }
}
* { box-sizing: border-box; }
[hidden] { display: none !important; }
html { scroll-padding-top: 8rem; }
body {
  max-width: 62rem; margin: 0 auto; padding: 2.5rem clamp(.75rem, 4vw, 2rem) 4rem;
  background: var(--page); color: var(--text);
  font: 15px/1.45 system-ui, sans-serif; overflow-wrap: anywhere;
}
a { color: var(--accent); text-underline-offset: .15em; }
:focus-visible, label:has(:focus-visible) { outline: 2px solid var(--accent); outline-offset: 2px; }
p { margin: 0; color: var(--muted); }
h1 { margin: .15rem 0 .3rem; font-size: 1.9rem; line-height: 1.2; letter-spacing: -.02em; }
.brand {
  color: var(--accent); font-size: .75rem; font-weight: 700;
  letter-spacing: .09em; text-transform: uppercase;
}
nav { display: flex; flex-wrap: wrap; gap: 0 1rem; margin-top: .4rem; font-size: .85rem; }
.notice {
  margin-top: .75rem; padding: .6rem .9rem; border-radius: 7px;
  background: var(--warning-soft); color: var(--warning);
}
main { margin-top: 1rem; }
form { position: sticky; top: 0; padding: .75rem 0; background: var(--page); }
input[type=search] {
  width: 100%; padding: .6rem .9rem; border: 1px solid var(--edge); border-radius: 7px;
  background: var(--surface); color: inherit; font: inherit;
}
::placeholder { color: var(--muted); }
form div { display: flex; flex-wrap: wrap; align-items: center; gap: .4rem; margin-top: .6rem; }
label, button {
  padding: .25rem .8rem; border: 1px solid var(--line); border-radius: 1rem;
  background: var(--surface); color: inherit; font: inherit; font-size: .875rem; cursor: pointer;
}
label input { position: absolute; opacity: 0; }
label b { margin-left: .2rem; font-weight: 600; }
label:has(:checked) { border-color: var(--accent); background: var(--accent-soft); color: var(--accent); }
output { margin-left: auto; color: var(--muted); font-size: .875rem; }
ul {
  margin: 0; padding: 0; border: 1px solid var(--line); border-radius: 12px;
  background: var(--surface); list-style: none;
}
ul:empty { display: none; }
ul > li { display: flex; flex-wrap: wrap; gap: .2rem 1rem; padding: .65rem 1rem; }
ul > li + li { border-top: 1px solid var(--line); }
li > div:first-child { flex: 1 1 20rem; min-width: 0; }
li > div + div { display: flex; flex-wrap: wrap; align-items: baseline; align-self: start; gap: .5rem; }
h2 { margin: 0; font: inherit; }
h2 a { font-weight: 600; text-decoration: none; }
h2 a:hover { text-decoration: underline; }
li p, li time, details { color: var(--muted); font-size: .8125rem; font-variant-numeric: tabular-nums; }
code { white-space: nowrap; }
summary { width: fit-content; margin-top: .2rem; color: var(--accent); cursor: pointer; }
ol { margin: .3rem 0 0 .25rem; padding-left: .8rem; border-left: 2px solid var(--line); list-style: none; }
ol li { padding: .2rem 0; }
q { color: var(--text); }
.tag { padding: .1rem .55rem; border-radius: 1rem; background: var(--sunken); font-size: .75rem; font-weight: 600; }
.tag.failed { background: var(--danger-soft); color: var(--danger); }
.tag.skipped { background: var(--warning-soft); color: var(--warning); }
#empty { padding: 3rem 1rem; text-align: center; }
#more { display: block; margin: 1rem auto; }
`;
