import { LibraryBig } from 'lucide-preact';
import type { ComponentChildren, VNode } from 'preact';
import { openLibrary } from './browser-tabs';
import { Button } from './controls/button';
import { Logo } from './controls/logo';

/** The top of the popup and of the side panel. */
export function AppHeader({ children }: { children?: ComponentChildren }): VNode {
  return (
    <header class="row app-header">
      <h1 class="row grow">
        <Logo />
      </h1>
      {children}
      <Button variant="quiet" size="small" icon={LibraryBig} onClick={() => openLibrary()}>
        Library
      </Button>
    </header>
  );
}
