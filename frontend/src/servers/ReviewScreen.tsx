import { FileUp, RefreshCw } from "lucide-preact";
import { useRef, useState } from "preact/hooks";
import { useQuery } from "../api/useQuery";
import { href } from "../shell/route";
import { ForeignBlock } from "../summary/Foreign";
import { Button } from "../ui/Button";
import { Problem, Progress } from "../ui/Notice";
import { Screen } from "../ui/Screen";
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
        review.error && <Failure server={name} error={review.error} />
      )}
      {review.data && <ReviewForm review={review.data} onPoolAdded={review.reload} />}
    </Screen>
  );
}

/** The host's message is followed by indented lines that are not its own words, such as the server's last output. */
function Failure({ server, error }: { server: string; error: string }) {
  const [message, ...quoted] = error.split("\n  ");
  return (
    <div class="card padded stack tight">
      <Problem message={message} />
      {quoted.length > 0 && <ForeignBlock text={quoted.join("\n")} label="Output" />}
      <p class="muted">
        The command and the logs are on <a href={href("servers", server)}>the server’s page</a>.
      </p>
    </div>
  );
}
