import { Check } from "lucide-preact";
import { useQuery } from "../api/useQuery";
import { View } from "../views/View";
import { StepItem } from "./Step";

/** The last step, which the owner takes in the view of the assistant's prepared payment. */
export function Payment({ reached }: { reached: boolean }) {
  const records = useQuery("record.list", { limit: 1000, server: "billing", outcome: "ok" }, "records").data;
  const first = (name: string) => records?.findLast(({ tool }) => tool === name);
  const prepared = reached && first("prepare_payment");
  const paid = first("pay_invoice");
  return (
    <StepItem
      standing={paid ? "done" : reached ? "current" : undefined}
      marker={paid && <Check aria-hidden />}
      title="Pay from the server’s own view"
      kind="Strict action"
      about="Optional. A view can only ask: paying takes a passkey, which the billing server checks for itself."
      outcome={paid && "The billing server verified your passkey and paid."}
    >
      {prepared && <View source={{ record: prepared.seq }} textShown />}
    </StepItem>
  );
}
