const day = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });
const clock = new Intl.DateTimeFormat(undefined, { timeStyle: "medium" });

/** "1 tool", "1,200 tools". */
export function count(n: number, one: string, many = `${one}s`): string {
  return `${n.toLocaleString("en")} ${n === 1 ? one : many}`;
}

export function date(time: string): string {
  return day.format(new Date(time));
}

/** The time of day, after the date unless that is today. */
export function moment(time: string): string {
  const then = new Date(time);
  const today = then.toDateString() === new Date().toDateString();
  return today ? clock.format(then) : `${day.format(then)}, ${clock.format(then)}`;
}

export function duration(micros: number): string {
  if (micros < 1e3) return `${micros} µs`;
  return micros < 1e6 ? `${Math.round(micros / 1e3)} ms` : `${(micros / 1e6).toFixed(1)} s`;
}

/** The host's messages follow Go's style: no capital and no full stop. */
export function sentence(message: string): string {
  const capital = message.replace(/^\p{Ll}(?=\p{Ll}*[ ,])/u, (letter) => letter.toUpperCase());
  return /[.!?]$/.test(capital) ? capital : `${capital}.`;
}
