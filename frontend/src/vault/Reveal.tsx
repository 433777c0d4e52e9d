import { Check, Copy, Eye } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { authorize } from "../factor/authorize";
import { Button, CopyButton } from "../ui/Button";
import { Copyable } from "../ui/Copyable";
import { Dialog } from "../ui/Dialog";
import type { Action } from "../ui/useAction";

/** The buttons that reveal and copy one secret, each behind a factor. A seed has no copy button, which would pass for its code's. */
export function Reveal({ name, seed, action }: { name: string; seed?: boolean; action: Action }) {
  const [got, setGot] = useState<{ value: string; visible: boolean }>();
  const [copied, setCopied] = useState(false);
  useEffect(() => {
    if (!copied) return;
    const timer = setTimeout(() => setCopied(false), 2000);
    return () => clearTimeout(timer);
  }, [copied]);

  async function reveal() {
    setGot({ value: await authorize("entry.reveal", { name }), visible: true });
  }

  async function copy() {
    const value = await authorize("entry.reveal", { name });
    try {
      await navigator.clipboard.writeText(value);
      setCopied(true);
    } catch {
      // WebKit copies only during a click, and the factor has come in between.
      setGot({ value, visible: false });
    }
  }

  return (
    <>
      {!seed && (
        <Button
          look="quiet"
          icon={copied ? Check : Copy}
          label={`${copied ? "Copied" : "Copy"} ${name}`}
          onClick={() => action.run(copy)}
        />
      )}
      <Button
        look="quiet"
        icon={Eye}
        label={`Reveal ${seed ? "the seed of " : ""}${name}`}
        onClick={() => action.run(reveal)}
      />
      {got && (
        <Dialog title={name} onClose={() => setGot(undefined)}>
          {got.visible ? <Copyable name="value" text={got.value} /> : <CopyButton text={got.value} />}
          <p class="about">Other programs on this computer can read what you copy.</p>
        </Dialog>
      )}
    </>
  );
}
