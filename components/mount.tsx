import { TriangleAlert } from 'lucide-preact';
import { type ComponentChildren, render, type VNode } from 'preact';
import { useErrorBoundary } from 'preact/hooks';
import { Button } from './controls/button';
import { ConfirmHost } from './controls/confirm';
import { EmptyState } from './controls/empty-state';
import './theme.css';

function ErrorBoundary({ children }: { children: ComponentChildren }): ComponentChildren {
  const [error] = useErrorBoundary();
  if (!error) return children;
  return (
    <main>
      <EmptyState
        icon={TriangleAlert}
        title="This screen could not be shown"
        actions={<Button onClick={() => location.reload()}>Reload</Button>}
      >
        {(error as Error).message}
      </EmptyState>
    </main>
  );
}

/** Shows a screen, with the theme, the confirmation dialog and a fallback for failures. */
export function mount(screen: VNode): void {
  render(
    <ErrorBoundary>
      {screen}
      <ConfirmHost />
    </ErrorBoundary>,
    document.body,
  );
}
