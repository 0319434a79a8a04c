/** What only the page's own world can know, and a snapshot may ask the probe. */
export interface Answers {
  fonts: {
    /** The `@font-face` rules that stand for the fonts which scripts made. */
    css: string;
    /** The families of those that have no rule. */
    lost: string[];
  };
  /** The URLs of linked sheets whose rules a script added to or deleted from. */
  editedSheets: string[];
}

// Events cross between the two worlds at once, and leave no trace in the DOM.
const asked = (topic: string): string => `dragline-asked-${topic}`;
const told = (topic: string): string => `dragline-told-${topic}`;

export function answer<Topic extends keyof Answers>(topic: Topic, get: () => Answers[Topic]): void {
  window.addEventListener(asked(topic), () => {
    window.dispatchEvent(new CustomEvent(told(topic), { detail: JSON.stringify(get()) }));
  });
}

/** Gives nothing in a tab that has no probe, such as a recorded one. */
export function askProbe<Topic extends keyof Answers>(topic: Topic): Answers[Topic] | undefined {
  let json: string | undefined;
  const listen = (event: Event): void => {
    json = (event as CustomEvent<string>).detail;
  };
  window.addEventListener(told(topic), listen);
  window.dispatchEvent(new Event(asked(topic)));
  window.removeEventListener(told(topic), listen);
  return json === undefined ? undefined : JSON.parse(json);
}
