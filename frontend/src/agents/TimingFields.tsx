import { optionsOf, Select } from "../ui/Choice";
import { Field } from "../ui/Field";
import { durationField } from "./Editor";
import { ownZone, presets, type Timing, whenOf } from "./timing";

const kinds = optionsOf({ ...presets, every: "At an interval", cron: "By a cron line" });

interface Props {
  timing: Timing;
  zone: string;
  onChange: (change: { timing: Timing } | { zone: string }) => void;
}

export function TimingFields({ timing, zone, onChange }: Props) {
  const set = (change: Partial<Timing>) => onChange({ timing: { ...timing, ...change } });
  const zones = [...new Set([ownZone, zone, "UTC", ...Intl.supportedValuesOf("timeZone")])];
  return (
    <div class="columns">
      <Select
        label="Repeats"
        value={timing.kind}
        options={kinds}
        onChange={(kind) => set({ kind, cron: whenOf(timing).cron ?? timing.cron })}
      />
      {timing.kind === "every" ? (
        <Field {...durationField} label="Interval" value={timing.every} onInput={(every) => set({ every })} />
      ) : timing.kind === "cron" ? (
        <Field
          label="Cron line"
          hint="Minute, hour, day, month, weekday."
          mono
          value={timing.cron}
          onInput={(cron) => set({ cron })}
        />
      ) : (
        <Field label="At" type="time" value={timing.time} onInput={(time) => set({ time })} />
      )}
      <Select
        label="Time zone"
        value={zone}
        options={zones.map((value) => ({ value, label: value || "This computer’s" }))}
        onChange={(zone) => onChange({ zone })}
      />
    </div>
  );
}
