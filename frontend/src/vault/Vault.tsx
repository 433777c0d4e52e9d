import { Import, KeyRound, Plus } from "lucide-preact";
import { useState } from "preact/hooks";
import { useQuery } from "../api/useQuery";
import { Button } from "../ui/Button";
import { Segments } from "../ui/Choice";
import { Search } from "../ui/Field";
import { Empty, Loaded, Screen } from "../ui/Screen";
import { AddEntry } from "./EntryDialogs";
import { EntryItem, TrashedItem } from "./EntryItem";
import { ImportEnv } from "./ImportEnv";

export function Vault() {
  const entries = useQuery("entry.list", {}, "policy");
  const [search, setSearch] = useState("");
  const [shelf, setShelf] = useState<"entries" | "trash">("entries");
  const [adding, setAdding] = useState(false);
  const [importing, setImporting] = useState(false);
  const all = entries.data ?? [];
  const trash = all.filter(({ trashed }) => trashed);
  const shelved = shelf === "trash" ? trash : all.filter(({ trashed }) => !trashed);
  const found = shelved.filter(({ name, servers }) =>
    [name, ...servers].join("\n").toLowerCase().includes(search.toLowerCase()),
  );
  const Item = shelf === "trash" ? TrashedItem : EntryItem;

  function contents() {
    if (found.length > 0) {
      return (
        <ul class="card list" aria-label={shelf === "trash" ? "Trash" : "Entries"}>
          {found.map((entry) => (
            <Item key={entry.name} entry={entry} />
          ))}
        </ul>
      );
    }
    if (shelved.length > 0) return <Empty title="No entry matches" about="Try another word." />;
    if (shelf === "trash")
      return <Empty title="The trash is empty" about="Deleted entries wait here until you purge them." />;
    return (
      <Empty
        icon={KeyRound}
        title="No entries yet"
        about="Add an API key or a password, then give it to a server when you add one."
      />
    );
  }

  return (
    <Screen
      title="Vault"
      about="Secrets that your servers are given and your clients never see."
      actions={
        <>
          <Button icon={Import} onClick={() => setImporting(true)}>
            Import .env
          </Button>
          <Button look="primary" icon={Plus} onClick={() => setAdding(true)}>
            Add entry
          </Button>
        </>
      }
    >
      <div class="section">
        {(all.length > 0 || shelf === "trash") && (
          <div class="row apart">
            <Search label="Search the vault" value={search} onInput={setSearch} />
            <Segments
              label="Show"
              value={shelf}
              options={[
                { value: "entries", label: "Entries" },
                { value: "trash", label: trash.length > 0 ? `Trash (${trash.length})` : "Trash" },
              ]}
              onChange={setShelf}
            />
          </div>
        )}
        <Loaded query={entries}>{contents}</Loaded>
      </div>
      {importing && <ImportEnv onClose={() => setImporting(false)} />}
      {adding && <AddEntry existing={all} onClose={() => setAdding(false)} />}
    </Screen>
  );
}
