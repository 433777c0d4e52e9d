import { FileUp, RefreshCw } from "lucide-preact";
import { useRef, useState } from "preact/hooks";
import { useQuery } from "../api/useQuery";
import { href, navigate } from "../shell/route";
import { Button } from "../ui/Button";
import { Progress } from "../ui/Notice";
import { Screen } from "../ui/Screen";
import { StartFailure } from "./Failure";
import { ReviewForm } from "./ReviewForm";

export function ReviewScreen({ name }: { name: string }) {
  const [defaults, setDefaults] = useState<string>();
  const review = useQuery("server.inspect", { name, defaults });
  const picker = useRef<HTMLInputElement>(null);

  async function load(input: HTMLInputElement) {
    const file = input.files?.[0];
    if (file) setDefaults(await file.text());
    input.value = "";
  }

  function retry() {
    // The file may be what the host refused.
    if (review.error && defaults !== undefined) setDefaults(undefined);
    else review.reload();
  }

  return (
    <Screen
      title={`Review ${name}`}
      about="Read and prepare tools run at once. An action waits for you each time."
      back={{ href: href("servers", name), label: name }}
      actions={
        <>
          <Button icon={FileUp} onClick={() => picker.current?.click()}>
            Load mcplet.yaml
          </Button>
          <Button icon={RefreshCw} busy={review.loading} onClick={retry}>
            Check again
          </Button>
          <input ref={picker} type="file" accept=".yaml,.yml" hidden onChange={(event) => load(event.currentTarget)} />
        </>
      }
    >
      {review.loading ? (
        <Progress>Starting {name} and listing its tools. The first time can take a minute.</Progress>
      ) : (
        review.error && <StartFailure name={name} error={review.error} onSignedIn={review.reload} />
      )}
      {review.data && (
        <ReviewForm reviews={[review.data]} onPoolAdded={review.reload} onAccepted={() => navigate("servers", name)} />
      )}
    </Screen>
  );
}
