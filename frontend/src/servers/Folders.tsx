import { FolderLock } from "lucide-preact";
import type { ServerState } from "../api/types";
import { authorize } from "../factor/authorize";
import { Foreign } from "../summary/Foreign";
import { Button } from "../ui/Button";
import { Notice, Problem } from "../ui/Notice";
import { useAction } from "../ui/useAction";

interface Props {
  name: string;
  folder: string;
}

/** Offers each session's folder that a server with secrets was kept from. */
export function Withheld({ server: { name, withheld } }: { server: ServerState }) {
  return (
    <>
      {withheld.map((folder) => (
        <Offer key={folder} name={name} folder={folder} />
      ))}
    </>
  );
}

function Offer({ name, folder }: Props) {
  const action = useAction();
  const allow = () => authorize("server.set", { name, allow: folder });
  return (
    <Notice tone="warn" icon={FolderLock}>
      <div class="offer row">
        <p>
          It holds secrets, so it was kept from <Foreign text={folder} />. Allow that folder if you trust its code.
        </p>
        <Button label={`Allow ${name} in ${folder}`} busy={action.busy} onClick={() => action.run(allow)}>
          Allow
        </Button>
      </div>
      <Problem message={action.error} />
    </Notice>
  );
}

export function Allowed({ name, folder }: Props) {
  const action = useAction();
  const deny = () => authorize("server.set", { name, deny: folder });
  return (
    <div class="row apart">
      <p>
        May run with its secrets in <Foreign text={folder} />
      </p>
      <Button look="quiet" label={`Disallow ${folder}`} busy={action.busy} onClick={() => action.run(deny)}>
        Disallow
      </Button>
      <Problem message={action.error} />
    </div>
  );
}
