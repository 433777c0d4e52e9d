import { Import, KeyRound, Plus } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { useQuery } from "../api/useQuery";
import { Button } from "../ui/Button";
import { Segments } from "../ui/Choice";
import { Search } from "../ui/Field";
import { count } from "../ui/format";
import { Empty, Loaded, Screen } from "../ui/Screen";
import { hideCodes } from "./Code";
import { EntryForm } from "./EntryForm";
import { EntryItem, TrashedItem } from "./EntryItem";
import { matching } from "./entries";
import { ImportEnv } from "./ImportEnv";

/** How many entries are drawn at a time. */
const page = 100;

/** `sought` is what the search starts with. */
export function Vault({ sought = "" }: { sought?: string }) {
  const entries = useQuery("entry.list", {}, "policy");
  const [search, setSearch] = useState(sought);
  const [shelf, setShelf] = useState<"entries" | "trash">("entries");
  const [adding, setAdding] = useState(false);
  const [importing, setImporting] = useState(false);
  const [limit, setLimit] = useState(page);
  useEffect(() => hideCodes, []);
  const all = entries.data ?? [];
  const trash = all.filter(({ trashed }) => trashed);
  const shelved = shelf === "trash" ? trash : all.filter(({ trashed }) => !trashed);
  const found = matching(shelved, search);
  const Item = shelf === "trash" ? TrashedItem : EntryItem;

  function contents() {
    if (found.length > 0) {
      return (
        <>
          <ul class="card list" aria-label={shelf === "trash" ? "Trash" : "Entries"}>
            {found.slice(0, limit).map((entry) => (
              <Item key={entry.name} entry={entry} />
            ))}
          </ul>
          {found.length > limit && (
            <div class="row apart">
              <span class="muted small">
                Showing {limit.toLocaleString("en")} of {count(found.length, "entry", "entries")}.
              </span>
              <Button onClick={() => setLimit(limit + page)}>Show more</Button>
            </div>
          )}
        </>
      );
    }
    if (shelved.length > 0) return <Empty title="No entry matches" about="Try another word." />;
    if (shelf === "trash")
      return <Empty title="The trash is empty" about="Deleted entries wait here until you purge them." />;
    return (
      <Empty
        icon={KeyRound}
        title="No entries yet"
        about="Add an API key, a login or a seed for one-time codes. Then give it to a server when you add one."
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
      {adding && <EntryForm onClose={() => setAdding(false)} />}
    </Screen>
  );
}
