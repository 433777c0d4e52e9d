import { FileUp } from "lucide-preact";
import { useRef } from "preact/hooks";
import { Button } from "./Button";

interface Props {
  accept?: string;
  busy?: boolean;
  onFile: (file: File) => void;
  children: string;
}

/** A button that has the owner choose a file. */
export function FileButton({ accept, busy, onFile, children }: Props) {
  const picker = useRef<HTMLInputElement>(null);

  function take(input: HTMLInputElement) {
    const file = input.files?.[0];
    if (file) onFile(file);
    input.value = ""; // so that the same file can be chosen again
  }

  return (
    <>
      <Button icon={FileUp} busy={busy} onClick={() => picker.current?.click()}>
        {children}
      </Button>
      <input ref={picker} type="file" accept={accept} hidden onChange={(event) => take(event.currentTarget)} />
    </>
  );
}
