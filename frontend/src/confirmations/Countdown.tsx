import { useEffect, useState } from "preact/hooks";
import { useT } from "../language/translate";

export function Countdown({ until }: { until: string }) {
  const t = useT();
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(timer);
  }, []);
  const left = Math.max(0, Math.floor((Date.parse(until) - now) / 1000));
  const parts = left < 3600 ? [left / 60, left % 60] : [left / 3600, (left / 60) % 60, left % 60];
  const time = parts.map((part, i) => String(Math.floor(part)).padStart(i ? 2 : 1, "0")).join(":");
  return (
    <time class={left < 60 ? "countdown soon" : "countdown"} dateTime={until}>
      {t("Expires in {time}", { time })}
    </time>
  );
}
