import { ChevronLeft, type LucideIcon } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";
import type { Query } from "../api/useQuery";
import { useT } from "../language/translate";
import { Button } from "./Button";
import { Problem, Progress } from "./Notice";

interface Props {
  title: string;
  about?: ComponentChildren;
  actions?: ComponentChildren;
  children?: ComponentChildren;
}

interface ScreenProps extends Omit<Props, "title"> {
  title: ComponentChildren;
  back?: { href: string; label: string };
  /** A small line above the title. */
  step?: string;
}

export function Screen({ title, about, actions, back, step, children }: ScreenProps) {
  return (
    <div class="screen" lang={useT().language}>
      <header class="heading">
        <div>
          {back && (
            <a class="back" href={back.href} aria-label={`Back to ${back.label}`}>
              <ChevronLeft aria-hidden />
              {back.label}
            </a>
          )}
          {step && <p class="caption">{step}</p>}
          <h1>{title}</h1>
          {about && <p class="muted">{about}</p>}
        </div>
        {actions && <div class="row">{actions}</div>}
      </header>
      {children}
    </div>
  );
}

export function Section({ title, about, actions, children }: Props) {
  const id = useId();
  return (
    <section class="section" aria-labelledby={id}>
      <header class="heading">
        <div>
          <h2 id={id}>{title}</h2>
          {about && <p class="muted">{about}</p>}
        </div>
        {actions && <div class="row">{actions}</div>}
      </header>
      {children}
    </section>
  );
}

/** Stands in for an empty list, and says what to do next. */
export function Empty({ icon: Icon, title, about, actions }: Props & { icon?: LucideIcon }) {
  return (
    <div class={Icon ? "empty tall" : "empty"}>
      {Icon && (
        <span class="tile large">
          <Icon aria-hidden />
        </span>
      )}
      <strong>{title}</strong>
      <p class="muted">{about}</p>
      {actions}
    </div>
  );
}

/** Draws a query's result, or its progress, or its failure with a way to try again. */
export function Loaded<T>({ query, children }: { query: Query<T>; children: (data: T) => ComponentChildren }) {
  const t = useT();
  return (
    <>
      {query.error && (
        <div class="row">
          <Problem message={query.error} />
          <Button onClick={query.reload}>{t("Try again")}</Button>
        </div>
      )}
      {query.data !== undefined ? children(query.data) : !query.error && <Progress>{t("Loading…")}</Progress>}
    </>
  );
}
