import { useState } from "preact/hooks";
import type { Tool } from "../api/types";
import { useQuery } from "../api/useQuery";
import { authorize } from "../factor/authorize";
import { href } from "../shell/route";
import { Foreign, ForeignBlock } from "../summary/Foreign";
import { Button } from "../ui/Button";
import { FormDialog } from "../ui/Dialog";
import { Search } from "../ui/Field";
import { Badge, Problem, Sentence } from "../ui/Notice";
import { Empty, Loaded } from "../ui/Screen";
import { useAction } from "../ui/useAction";
import { AskedDomains } from "../views/Domains";
import { PolicyControls } from "./PolicyControls";
import { levelNames, levelOf, reachNames, reachOf, typeNames } from "./policy";

/** A server's tools, with their policies. */
export function Tools({ server }: { server: string }) {
  const query = useQuery("tool.list", {}, "policy");
  const [search, setSearch] = useState("");
  const [editing, setEditing] = useState<Tool>();
  const tools = query.data?.filter((tool) => tool.server === server) ?? [];
  const found = tools.filter(({ name }) => name.toLowerCase().includes(search.toLowerCase()));

  return (
    <Loaded query={query}>
      {() => (
        <>
          {tools.length > 10 && <Search label="Search tools" value={search} onInput={setSearch} />}
          {tools.length === 0 ? (
            <Empty title="No tools yet" about="Review the server to see what it offers." />
          ) : found.length === 0 ? (
            <Empty title="No tool matches" about="Try another word." />
          ) : (
            <table class="card table" aria-label="Tools">
              <thead>
                <tr>
                  <th>Tool</th>
                  <th>Type</th>
                  <th>Confirmation</th>
                  <th>Visible to</th>
                  <th>Pool</th>
                  <th>
                    <span class="unseen">Try or change</span>
                  </th>
                </tr>
              </thead>
              <tbody>
                {found.map((tool) => (
                  <ToolRow key={tool.name} tool={tool} onEdit={() => setEditing(tool)} />
                ))}
              </tbody>
            </table>
          )}
          {editing && <EditTool tool={editing} onClose={() => setEditing(undefined)} />}
        </>
      )}
    </Loaded>
  );
}

function ToolRow({ tool, onEdit }: { tool: Tool; onEdit: () => void }) {
  const { policy } = tool;
  const action = policy.mcpletType === "action";
  const level = levelOf(policy);
  return (
    <tr>
      <td class="lead">
        <Foreign text={tool.name} /> {tool.view && <Badge>View</Badge>}
        <AskedDomains csp={tool.domains} />
        {!tool.routed && (
          <p class="about warning">
            Not routed. <Sentence text={tool.reason} />
          </p>
        )}
      </td>
      <td>
        {policy.mcpletType && (
          <Badge tone={action ? "warn" : "neutral"}>{typeNames[policy.mcpletType] ?? "Unknown"}</Badge>
        )}
      </td>
      <td class={level === "none" ? "muted unbroken" : "unbroken"}>{levelNames[level]}</td>
      <td class="muted unbroken">{reachNames[reachOf(policy)]}</td>
      <td class="muted">{policy.pool ? <Foreign text={policy.pool} /> : "No pool"}</td>
      <td class="last">
        {tool.routed && reachOf(policy) !== "model" && (
          <a
            class="button quiet"
            href={href("servers", tool.server, "console", tool.name)}
            aria-label={`Try ${tool.name}`}
          >
            Try
          </a>
        )}
        {tool.state !== "new" && (
          <Button look="quiet" label={`Change ${tool.name}`} onClick={onEdit}>
            Change
          </Button>
        )}
      </td>
    </tr>
  );
}

function EditTool({ tool, onClose }: { tool: Tool; onClose: () => void }) {
  const { server, name } = tool;
  const pools = useQuery("pool.list", {}, "policy").data?.map((pool) => pool.name) ?? [];
  const [policy, setPolicy] = useState(tool.policy);
  const withdrawal = useAction();
  const withdraw = () => authorize("tool.withdraw", { server, name }).then(onClose);

  return (
    <FormDialog
      title="Change a tool"
      verb="Save"
      wide
      onSubmit={() => authorize("tool.set", { server, name, policy })}
      onClose={onClose}
    >
      <p>
        <strong>
          <Foreign text={name} />
        </strong>{" "}
        <span class="muted">
          is known to clients as <Foreign text={tool.alias} />
        </span>
      </p>
      {tool.description && (
        <div class="quote">
          <p class="caption">The server says</p>
          <ForeignBlock text={tool.description} label="Description" />
        </div>
      )}
      <PolicyControls tool={name} policy={policy} declared={tool.declared} pools={pools} onChange={setPolicy} />
      <div class="row apart">
        <p class="muted">Withdraw its review, and nobody can call it.</p>
        <Button busy={withdrawal.busy} onClick={() => withdrawal.run(withdraw)}>
          Withdraw
        </Button>
      </div>
      <Problem message={withdrawal.error} />
    </FormDialog>
  );
}
