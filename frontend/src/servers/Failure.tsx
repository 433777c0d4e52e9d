import type { ComponentChildren } from "preact";
import { useQuery } from "../api/useQuery";
import { href } from "../shell/route";
import { ForeignBlock } from "../summary/Foreign";
import { Problem, Sentence } from "../ui/Notice";
import { SignIn } from "./SignIn";

interface Props {
  error: string;
  /** It explains something, and needs no alarm. */
  calm?: boolean;
  children?: ComponentChildren;
}

/** The host's message is followed by indented lines that are not its own words, such as the server's last output. */
export function Failure({ error, calm, children }: Props) {
  const [message = "", ...quoted] = error.split("\n  ");
  return (
    <div class="stack tight">
      {calm ? (
        <p class="about">
          <Sentence text={message} />
        </p>
      ) : (
        <Problem message={message} />
      )}
      {quoted.length > 0 && <ForeignBlock text={quoted.join("\n")} label="Output" />}
      {children}
    </div>
  );
}

/** Why a server could not be inspected, or the sign-in if that is all it lacks. */
export function StartFailure({ name, error, onSignedIn }: { name: string; error: string; onSignedIn: () => void }) {
  const servers = useQuery("server.list", {});
  if (servers.loading) return null;
  const server = servers.data?.find((candidate) => candidate.name === name);
  if (server?.sign_in === "needed") return <SignIn name={name} onDone={onSignedIn} />;
  return (
    <Failure error={error}>
      <p class="muted">
        Its settings and logs are on <a href={href("servers", name)}>the server’s page</a>.
      </p>
    </Failure>
  );
}
