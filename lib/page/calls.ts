/** What the background can call in a captured page. Each entry runs in the content script. */
export const pageCalls = {
  address: (): string => location.href,
};

export type PageCalls = typeof pageCalls;
