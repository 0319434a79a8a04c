import { CircleDot, HardDrive, KeyRound } from 'lucide-preact';
import type { ComponentChildren } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { acceptNotice, hasAcceptedNotice, onNoticeAccepted } from '../lib/toolbar/first-use';
import { Button } from './controls/button';

/** Shows what is recorded and where it stays, in place of `children`, until that is accepted. */
export function FirstUse({ children }: { children: ComponentChildren }): ComponentChildren {
  const [accepted, setAccepted] = useState<boolean>();
  useEffect(() => {
    void hasAcceptedNotice().then(setAccepted);
    return onNoticeAccepted(() => setAccepted(true));
  }, []);
  if (accepted !== false) return accepted && children;
  return (
    <section class="card stack first-use">
      <h2>Before your first capture</h2>
      <ul class="stack">
        <li>
          <CircleDot aria-hidden />
          Dragline records the pages that you tell it to, with everything that they show and load,
          personal data included.
        </li>
        <li>
          <KeyRound aria-hidden />
          Passwords, cookies and tokens are removed before anything is stored.
        </li>
        <li>
          <HardDrive aria-hidden />
          Captures stay in this browser until you export them or set up an upload.
        </li>
      </ul>
      <Button variant="primary" size="large" onClick={acceptNotice}>
        I understand
      </Button>
    </section>
  );
}
