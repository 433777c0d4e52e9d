import { href } from "../shell/route";
import { Screen } from "../ui/Screen";
import { View } from "./View";

/** The view of a call that some caller made earlier. */
export function RecordView({ seq }: { seq: number }) {
  return (
    <Screen
      title={`View of record ${seq}`}
      about="It shows the result that its caller got. What you do in it makes new calls."
      back={{ href: href("activity"), label: "Activity" }}
    >
      <View source={{ record: seq }} />
    </Screen>
  );
}
