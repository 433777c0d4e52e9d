/** In seconds. */
export const periods = { second: 1, minute: 60, hour: 3600 };

export type Period = keyof typeof periods;

/** A rate for each second, over the shortest period that makes it a whole number. */
export function perPeriod(rate: number): { calls: number; period: Period } {
  for (const period of ["second", "minute", "hour"] as const) {
    const calls = rate * periods[period];
    if (calls > 0.5 && Math.abs(calls - Math.round(calls)) < 1e-6) return { calls: Math.round(calls), period };
  }
  return { calls: rate, period: "second" };
}
