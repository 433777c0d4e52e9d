import { diffLines } from "diff";
import { useMemo } from "preact/hooks";
import { Foreign } from "../summary/Foreign";

/** The lines that differ between what was reviewed and what is offered now. */
export function Diff({ before, after }: { before: string; after: string }) {
  const changes = useMemo(
    () =>
      // Texts too unlike to compare quickly are shown whole.
      diffLines(before, after, { timeout: 200 }) ?? [
        { value: before, added: false, removed: true },
        { value: after, added: true, removed: false },
      ],
    [before, after],
  );
  return (
    <div class="diff">
      {changes.map(({ value, added, removed }, i) => {
        const Lines = added ? "ins" : removed ? "del" : "div";
        return (
          <Lines key={i}>
            <Foreign text={value.replace(/\n$/, "")} />
          </Lines>
        );
      })}
    </div>
  );
}
