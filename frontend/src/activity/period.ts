import { useEffect, useState } from "preact/hooks";

export const periods = {
  "": "Any time",
  hour: "Last hour",
  day: "Last 24 hours",
  week: "Last 7 days",
  month: "Last 30 days",
  dates: "Between dates",
};

export interface Period {
  period?: keyof typeof periods;
  /** Local days, as a date input has them. */
  first?: string;
  last?: string;
}

export interface Bars {
  /** Each bar runs from one edge up to the next. */
  edges: Date[];
  title: string;
}

const minute = 60_000;
const hour = 60 * minute;
const mostBars = 60;

/** The present, which moves on as each minute starts. */
export function useMinute(): Date {
  const [now, setNow] = useState(() => new Date());
  useEffect(() => {
    const timer = setTimeout(() => setNow(new Date()), minute - (Date.now() % minute));
    return () => clearTimeout(timer);
  }, [now]);
  return now;
}

function series(count: number, edge: (index: number) => Date): Date[] {
  return Array.from({ length: count + 1 }, (_, index) => edge(index));
}

/** A local midnight, since a day is not always 24 hours. */
function midnight(day: Date, later = 0): Date {
  return new Date(day.getFullYear(), day.getMonth(), day.getDate() + later);
}

function recent(period: "hour" | "day" | "week" | "month", now: Date): Date[] {
  if (period === "week" || period === "month") {
    const days = period === "week" ? 7 : 30;
    return series(days, (index) => midnight(now, index + 1 - days));
  }
  const [count, width] = period === "hour" ? [60, minute] : [24, hour];
  const latest = now.getTime() - ((now.getTime() - now.getTimezoneOffset() * minute) % width);
  return series(count, (index) => new Date(latest + (index + 1 - count) * width));
}

function between(start: Date, end: Date): Date[] {
  const days = Math.max(1, Math.round((end.getTime() - start.getTime()) / (24 * hour)));
  if (days === 1)
    return series(24, (index) => (index < 24 ? new Date(start.getTime() + index * hour) : midnight(start, 1)));
  const width = Math.ceil(days / mostBars);
  return series(Math.ceil(days / width), (index) => midnight(start, Math.min(index * width, days)));
}

/** A year that is still being typed makes no day. */
function dayOf(text = ""): Date | undefined {
  return /^2\d{3}-/.test(text) ? new Date(`${text}T00:00`) : undefined;
}

/** The times that a period selects, and the bars that chart it. With no period, those are the last 24 hours. */
export function spanOf({ period, first, last }: Period, now: Date): { since?: string; until?: string; bars: Bars } {
  if (period !== "dates") {
    const edges = recent(period || "day", now);
    return { since: period ? edges[0]?.toISOString() : undefined, bars: { edges, title: periods[period || "day"] } };
  }
  const [start, lastDay] = [dayOf(first), dayOf(last)];
  const end = midnight(lastDay ?? now, 1);
  return {
    since: start?.toISOString(),
    until: lastDay && end.toISOString(),
    bars: {
      edges: between(start ?? midnight(end, -30), end),
      title: start ? "These days" : "The last 30 of these days",
    },
  };
}
