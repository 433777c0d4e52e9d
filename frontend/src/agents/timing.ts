import type { Schedule } from "../api/types";

/** By the last three fields of a cron line. */
export const presets = {
  "* * *": "Every day",
  "* * 1-5": "Every weekday",
  "* * 1": "Every Monday",
  "1 * *": "The first of each month",
};

/** When a schedule runs, as its editor holds that. Only the part that `kind` needs counts. */
export interface Timing {
  kind: keyof typeof presets | "every" | "cron";
  /** HH:MM. */
  time: string;
  every: string;
  cron: string;
}

type When = Pick<Schedule, "cron" | "every">;

export const ownZone = Intl.DateTimeFormat().resolvedOptions().timeZone;

export function timingOf({ cron = "", every }: When): Timing {
  const [, minute = "", hour = "", days = ""] = /^(\d\d?) (\d\d?) (.+)$/.exec(cron) ?? [];
  const rest = { time: "09:00", every: every ?? "30m", cron };
  if (!Object.hasOwn(presets, days)) return { ...rest, kind: every ? "every" : "cron" };
  return { ...rest, kind: days as Timing["kind"], time: `${hour.padStart(2, "0")}:${minute.padStart(2, "0")}` };
}

export function whenOf({ kind, time, every, cron }: Timing): When {
  if (kind === "every") return { every: every.trim() };
  const [hour = 0, minute = 0] = time.split(":").map(Number);
  return { cron: kind === "cron" ? cron.trim() : `${minute} ${hour} ${kind}` };
}

export function describe(schedule: Schedule): string {
  const { kind, time, every, cron } = timingOf(schedule);
  if (kind === "every") return `Every ${every}`;
  const when = kind === "cron" ? `Cron ${cron}` : `${presets[kind]} at ${time}`;
  return schedule.zone && schedule.zone !== ownZone ? `${when} in ${schedule.zone}` : when;
}
