import { SlidersHorizontal, SquarePen } from "lucide-preact";
import { useState } from "preact/hooks";
import type { ChatHeading } from "../api/types";
import { useQuery } from "../api/useQuery";
import { href } from "../shell/route";
import { Button } from "../ui/Button";
import { Search } from "../ui/Field";
import { Loaded } from "../ui/Screen";

const batch = 100;

export function History({ current, onLeave }: { current?: string; onLeave: () => void }) {
  const [query, setQuery] = useState("");
  const [limit, setLimit] = useState(batch);
  const chats = useQuery("chat.list", { query }, "chats");
  return (
    <aside class="history" aria-label="History">
      <a class="button plain" href={href("chat")} onClick={onLeave}>
        <SquarePen aria-hidden />
        New chat
      </a>
      <Search label="Search chats" value={query} onInput={setQuery} />
      <div class="periods">
        <Loaded query={chats}>
          {(list) => (
            <>
              {[...byPeriod(list.slice(0, limit))].map(([period, headings]) => (
                <div key={period}>
                  <p class="caption">{period}</p>
                  <ul aria-label={period}>
                    {headings.map(({ id, title }) => (
                      <li key={id}>
                        <a
                          class="place"
                          href={href("chat", id)}
                          title={title}
                          aria-current={id === current ? "page" : undefined}
                          onClick={onLeave}
                        >
                          <span class="clip">{title}</span>
                        </a>
                      </li>
                    ))}
                  </ul>
                </div>
              ))}
              {list.length > limit && <Button onClick={() => setLimit(limit + batch)}>Show more</Button>}
              {list.length === 0 && (
                <p class="about">
                  {query ? "No chat has all of those words." : "Your chats are kept here, encrypted."}
                </p>
              )}
            </>
          )}
        </Loaded>
      </div>
      <a class="place" href={href("chat", "settings")}>
        <SlidersHorizontal aria-hidden />
        Chat settings
      </a>
    </aside>
  );
}

/** Each period, and how many days before today it begins. */
const periods = Object.entries({ Today: 0, Yesterday: 1, "Last 7 days": 7, "Last 30 days": 30 });

function byPeriod(chats: ChatHeading[]): Map<string, ChatHeading[]> {
  const now = new Date();
  const start = (days: number) => new Date(now.getFullYear(), now.getMonth(), now.getDate() - days);
  const groups = new Map<string, ChatHeading[]>();
  for (const chat of chats) {
    const period = periods.find(([, days]) => new Date(chat.updated) >= start(days))?.[0] ?? "Earlier";
    groups.set(period, [...(groups.get(period) ?? []), chat]);
  }
  return groups;
}
