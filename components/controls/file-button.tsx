import type { ComponentProps, VNode } from 'preact';
import { useRef } from 'preact/hooks';
import { Button } from './button';

type FileButtonProps = ComponentProps<typeof Button> & { accept: string; onFile(file: File): void };

export function FileButton({ accept, onFile, ...button }: FileButtonProps): VNode {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <Button {...button} onClick={() => input.current?.click()} />
      <input
        ref={input}
        type="file"
        accept={accept}
        hidden
        onChange={({ currentTarget }) => {
          const file = currentTarget.files?.[0];
          if (file) onFile(file);
          // Or choosing the same file again, once mended, would be no change.
          currentTarget.value = '';
        }}
      />
    </>
  );
}
