import { FileText, ScrollText, Server, Trash2 } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { useQuery } from "../api/useQuery";
import { authorize } from "../factor/authorize";
import { href, navigate } from "../shell/route";
import { Foreign, ForeignBlock } from "../summary/Foreign";
import { Button } from "../ui/Button";
import { Copyable } from "../ui/Copyable";
import { Dialog, FormDialog } from "../ui/Dialog";
import { count } from "../ui/format";
import { Notice } from "../ui/Notice";
import { Empty, Loaded, Screen, Section } from "../ui/Screen";
import { Failure } from "./Failure";
import { Withheld } from "./Folders";
import { Options } from "./Options";
import { ServerFacts } from "./ServerFacts";
import { SignIn } from "./SignIn";
import { Tools } from "./Tools";

export function ServerScreen({ name }: { name: string }) {
  const servers = useQuery("server.list", {}, "policy");
  const server = servers.data?.find((candidate) => candidate.name === name);
  const [dialog, setDialog] = useState<"logs" | "defaults" | "remove">();
  const close = () => setDialog(undefined);
  const due = server && (!server.reviewed || server.unreviewed > 0);

  async function remove() {
    await authorize("server.remove", { name });
    navigate("servers");
  }

  const actions = server && (
    <>
      <Button icon={ScrollText} onClick={() => setDialog("logs")}>
        Logs
      </Button>
      <Button icon={FileText} onClick={() => setDialog("defaults")}>
        mcplet.yaml
      </Button>
      <Button icon={Trash2} onClick={() => setDialog("remove")}>
        Remove
      </Button>
      <a class={due ? "button primary" : "button plain"} href={href("servers", name, "review")}>
        Review
      </a>
    </>
  );

  return (
    <Screen title={name} back={{ href: href("servers"), label: "Servers" }} actions={actions}>
      <Loaded query={servers}>
        {() =>
          server ? (
            <>
              {due && (
                <Notice tone="warn">
                  {server.reviewed
                    ? `${count(server.unreviewed, "tool awaits", "tools await")} your review, and cannot be called until then.`
                    : "No caller can reach this server until you review it."}
                </Notice>
              )}
              {server.lacks.length > 0 && (
                <Notice tone="warn">
                  The vault has no entry <Foreign text={server.lacks.join(", ")} /> yet. The server’s first call will
                  ask you in a form, or you can <a href={href("vault")}>go to the vault</a> now.
                </Notice>
              )}
              {server.sign_in === "needed" ? (
                <SignIn name={name} />
              ) : (
                server.trouble && (
                  <div class="card padded">
                    <Failure error={`It last failed: ${server.trouble}`} />
                  </div>
                )
              )}
              <Withheld server={server} />
              <ServerFacts server={server} />
              <Section title="Tools">
                <Tools server={name} />
              </Section>
              <Options server={server} />
            </>
          ) : (
            <Empty
              icon={Server}
              title="There is no such server"
              about="It may have been removed. Go back to Servers."
            />
          )
        }
      </Loaded>
      {dialog === "logs" && <Logs name={name} onClose={close} />}
      {dialog === "defaults" && <Defaults name={name} onClose={close} />}
      {dialog === "remove" && (
        <FormDialog title={`Remove ${name}?`} verb="Remove server" danger onSubmit={remove} onClose={close}>
          <p>Its processes stop and its reviews are forgotten. Its secrets stay in the vault.</p>
        </FormDialog>
      )}
    </Screen>
  );
}

interface DialogProps {
  name: string;
  onClose: () => void;
}

function Logs({ name, onClose }: DialogProps) {
  const logs = useQuery("server.logs", { name });
  // No event says that a server has printed something.
  useEffect(() => {
    const timer = setInterval(logs.reload, 1000);
    return () => clearInterval(timer);
  }, []);
  return (
    <Dialog title={`Logs of ${name}`} wide onClose={onClose}>
      <Loaded query={logs}>
        {(lines) =>
          lines.length === 0 ? (
            <Empty title="Nothing logged" about="What the server prints while it runs appears here." />
          ) : (
            <ForeignBlock text={lines.join("\n")} label="Log" follow />
          )
        }
      </Loaded>
      <p class="presence on about">New lines appear as they come, with secrets redacted.</p>
    </Dialog>
  );
}

function Defaults({ name, onClose }: DialogProps) {
  const defaults = useQuery("server.defaults", { name });
  return (
    <Dialog title="mcplet.yaml" wide onClose={onClose}>
      <p class="muted">The policies that you reviewed. Load this file in another review to start from them.</p>
      <Loaded query={defaults}>{(text) => <Copyable name="mcplet.yaml" text={text} />}</Loaded>
    </Dialog>
  );
}
