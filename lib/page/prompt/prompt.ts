import { PROMPT_HOST } from '../roots';

export type PromptAnswer = 'continue' | 'skip' | 'never';

const BUTTONS: [PromptAnswer, string][] = [
  ['continue', 'Continue'],
  ['skip', 'Skip this form'],
  ['never', "Don't ask again"],
];

/** The page's rules, such as one that hides undefined elements, must not reach the host. */
const STYLE = `
  :host { all: initial !important; }
  [popover] {
    inset: auto 16px 16px auto; box-sizing: border-box; width: min(420px, 100vw - 32px);
    margin: 0; padding: 16px; border: 1px solid light-dark(#c9d2d4, #3a484b);
    border-top: 4px solid #ffd400; border-radius: 10px; color-scheme: light dark;
    background: light-dark(#fff, #182123); color: light-dark(#14201f, #e9f0ef);
    box-shadow: 0 10px 32px #0005; font: 14px/1.45 system-ui, sans-serif; direction: ltr;
  }
  h2 { margin: 0; font-size: 15px; }
  p { margin: 6px 0 14px; }
  footer { display: flex; flex-wrap: wrap; gap: 8px; }
  button {
    margin: 0; padding: 7px 11px; border: 1px solid light-dark(#8b989a, #66777a);
    border-radius: 7px; background: none; color: inherit; font: inherit; cursor: pointer;
  }
  button:first-of-type { border-color: #0b6e69; background: #0b6e69; color: #fff; font-weight: 600; }
  button:focus-visible { outline: 2px solid light-dark(#0b6e69, #7fd8d0); outline-offset: 2px; }
`;

let host: HTMLElement | undefined;
let answer: PromptAnswer | undefined;

function element<Name extends keyof HTMLElementTagNameMap>(name: Name, textContent = '') {
  return Object.assign(document.createElement(name), { textContent });
}

/** Shows the prompt if it is not showing, and returns the user's answer once there is one. */
export function showPrompt(text: string): PromptAnswer | undefined {
  // Everything outside a modal dialog is inert, and everything inside is hidden when it closes.
  const parent = document.querySelector('dialog:modal') ?? document.documentElement;
  if (answer || host?.parentNode === parent) return answer;
  host?.remove();
  host = document.createElement(PROMPT_HOST);
  const root = host.attachShadow({ mode: 'closed' });
  // A constructed sheet is not subject to the page's CSP, as a style element would be.
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(STYLE);
  root.adoptedStyleSheets = [sheet];

  const panel = Object.assign(element('div'), {
    popover: 'manual',
    role: 'dialog',
    ariaLabel: 'Dragline needs you',
    ariaDescription: text,
  });
  const buttons = BUTTONS.map(([value, label]) => {
    const button = element('button', label);
    button.addEventListener('click', () => {
      answer = value;
    });
    return button;
  });
  const footer = element('footer');
  footer.append(...buttons);
  panel.append(element('h2', 'Dragline needs you'), element('p', text), footer);
  root.append(panel);
  parent.prepend(host);
  panel.showPopover();
  if (document.activeElement === document.body) buttons[0]?.focus();
  return undefined;
}

export function hidePrompt(): void {
  host?.remove();
  host = undefined;
  answer = undefined;
}
