import { useState } from "preact/hooks";
import type { Entry, Server } from "../api/types";
import { named, optionsOf, Select } from "../ui/Choice";
import { Field } from "../ui/Field";
import { liveNames } from "../vault/entries";
import { environment, type Variable, Variables } from "./Variables";

export const transports: Record<Server["transport"], string> = {
  "": "Find out",
  http: "Streamable HTTP",
  sse: "SSE (legacy)",
};

/** The fields for a remote server. `definition` sorts them into those of server.add. */
export function useRemote(vault: Entry[]) {
  const [url, setUrl] = useState("");
  const [transport, setTransport] = useState<Server["transport"]>("");
  const [headers, setHeaders] = useState<Variable[]>([]);
  const [client, setClient] = useState({ id: "", secret: "", port: "", scopes: "" });
  const bind = (key: keyof typeof client) => ({
    value: client[key],
    onInput: (value: string) => setClient({ ...client, [key]: value }),
  });
  const entries = named(liveNames(vault));

  const fields = (
    <>
      <Field
        label="URL"
        hint="If the server wants you to sign in, that comes next."
        placeholder="https://mcp.example.com/mcp"
        mono
        value={url}
        onInput={setUrl}
      />
      <Variables noun="Header" variables={headers} vault={vault} onChange={setHeaders} />
      <details class="more-fields">
        <summary>Transport and OAuth client</summary>
        <div class="columns">
          <Select label="Transport" value={transport} options={optionsOf(transports)} onChange={setTransport} />
          <Field label="Scopes" hint="Optional. Separated by spaces." optional mono {...bind("scopes")} />
          <Field label="Client ID" hint="Only if you registered Wicket yourself." optional mono {...bind("id")} />
          <Select
            label="Client secret"
            hint="An entry in the vault."
            value={client.secret}
            options={[{ value: "", label: "None" }, ...entries]}
            onChange={bind("secret").onInput}
          />
          <Field label="Redirect port" hint="Only if you registered one." optional numeric {...bind("port")} />
        </div>
      </details>
    </>
  );

  function definition() {
    const port = Number(client.port);
    if (!Number.isInteger(port) || port < 0 || port > 65535) throw new Error("The port is a number up to 65535.");
    const { env, ...secret } = environment(headers, vault);
    const scopes = client.scopes.split(/\s+/).filter(Boolean);
    const oauth = { id: client.id.trim(), secret: client.secret, port, scopes };
    return { url: url.trim(), transport, headers: env, oauth, ...secret };
  }

  return { fields, definition };
}
