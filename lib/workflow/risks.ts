import { platform } from '#platform/page';
import type { RunPlan } from '../store/records';

/** Something that a run does beyond reading, which the user agrees to before it starts. */
export interface Risk {
  title: string;
  text: string;
  action: string;
  danger?: boolean;
}

export function proxyRisk({ settings }: RunPlan): Risk[] {
  if (!settings.proxy || !platform.isProxyShared) return [];
  return [
    {
      title: 'Send the whole browser through this proxy?',
      text: `The browser has one proxy setting. While the run lasts, all its tabs and windows, your own too, connect through ${settings.proxy}. The setting is put back afterwards, even after a crash.`,
      action: 'Use the proxy',
    },
  ];
}

export function risksOf(plan: RunPlan): Risk[] {
  const postForms: Risk = {
    title: 'Submit POST forms?',
    text: 'The crawl will send forms with their default values, signed in as you. That can create, change or delete data and send messages, and Dragline cannot undo it. Use it on a test system.',
    action: 'Submit POST forms',
    danger: true,
  };
  return [...(plan.settings.submitForms === 'all' ? [postForms] : []), ...proxyRisk(plan)];
}
