import { RefreshCw } from "lucide-preact";
import { useState } from "preact/hooks";
import { useQuery } from "../api/useQuery";
import { href, navigate } from "../shell/route";
import { Button } from "../ui/Button";
import { FileButton } from "../ui/FileButton";
import { Progress } from "../ui/Notice";
import { Screen } from "../ui/Screen";
import { StartFailure } from "./Failure";
import { ReviewForm } from "./ReviewForm";

export function ReviewScreen({ name }: { name: string }) {
  const [defaults, setDefaults] = useState<string>();
  const review = useQuery("server.inspect", { name, defaults });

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
          <FileButton accept=".yaml,.yml" onFile={(file) => file.text().then(setDefaults)}>
            Load mcplet.yaml
          </FileButton>
          <Button icon={RefreshCw} busy={review.loading} onClick={retry}>
            Check again
          </Button>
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
