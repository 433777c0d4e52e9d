import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { call } from "../api/session";
import type { ByField, FormCheck, FormReview, OpenForm } from "../api/types";
import { useT } from "../language/translate";
import { AnswerBar } from "../summary/AnswerBar";
import { Foreign, ForeignBlock } from "../summary/Foreign";
import { Summary } from "../summary/Summary";
import { Button } from "../ui/Button";
import { Form } from "../ui/Form";
import { Notice, Problem } from "../ui/Notice";
import { useAction } from "../ui/useAction";
import { Control } from "./Control";
import { heading } from "./heading";
import { Layout } from "./Layout";

/** A Map, since a field may be called "constructor". */
export type Typed = Map<string, string>;

const byField = (texts: ByField): Typed => new Map(Object.entries(texts));

interface Props {
  form: OpenForm;
  values: Typed;
  /** The owner is here to fill it in, so it takes the keyboard. */
  focus: boolean;
  /** The owner has come back from the summary, to mend something that may be in any section. */
  returned: boolean;
  failed?: FormCheck;
  onInput: (values: Typed) => void;
  onReview: (review: FormReview) => void;
  /** The buttons that say no. */
  children: ComponentChildren;
}

/** The first step of a form. What is typed goes to the host alone. */
export function Values({ form, values, focus, returned, failed, onInput, onReview, children }: Props) {
  const t = useT();
  const [problems, setProblems] = useState(byField({}));
  const [refusals, setRefusals] = useState(0);
  const [folded, setFolded] = useState(
    form.sections.filter(({ collapsed }) => collapsed && !returned).map(({ id }) => id),
  );
  const action = useAction();
  const ref = useRef<HTMLDivElement>(null);

  useEffect(() => {
    const first = failed ? ".guarded textarea" : ":is(input, textarea, select):not([readonly])";
    const wanted = refusals ? "[aria-invalid=true]" : first;
    if (focus || refusals) ref.current?.querySelector<HTMLElement>(wanted)?.focus({ preventScroll: !refusals });
  }, [refusals]);

  async function review() {
    const reply = await call("form.review", { id: form.id, values: Object.fromEntries(values) });
    const found = byField(reply.problems);
    if (found.size === 0) return onReview(reply);
    const troubled = form.sections.filter(({ fields }) => fields.some((name) => found.has(name)));
    setFolded(folded.filter((id) => !troubled.some((section) => section.id === id)));
    setProblems(found);
    setRefusals(refusals + 1);
  }

  function change(name: string, value: string) {
    onInput(new Map(values).set(name, value));
    setProblems(new Map([...problems].filter(([field]) => field !== name)));
  }

  const { servers } = form;
  return (
    <Form class="confirmation" unchecked onSubmit={() => action.run(review)}>
      <Summary summary={heading(form)}>
        {servers.length > 0 && (
          <Notice>
            {t.parts("Waiting for this secret: {servers}", { servers: <Foreign text={servers.join(", ")} /> })}
          </Notice>
        )}
        {failed && <FailedCheck check={failed} />}
        <div ref={ref}>
          <Layout form={form} folded={folded} onFolded={setFolded}>
            {(input) => (
              <Control
                key={input.name}
                input={input}
                value={values.get(input.name) ?? ""}
                problem={problems.get(input.name)}
                onInput={(value) => change(input.name, value)}
              />
            )}
          </Layout>
        </div>
      </Summary>
      <AnswerBar>
        <Problem message={action.error} />
        <div class="row">
          <Button submit look="primary" busy={action.busy}>
            {t("Continue")}
          </Button>
          <span class="spacer" />
          {children}
        </div>
      </AnswerBar>
    </Form>
  );
}

function FailedCheck({ check: { at, detail, tries } }: { check: FormCheck }) {
  const t = useT();
  return (
    <div role="alert">
      <Notice tone="bad">
        <strong>{t.parts("The check at {host} failed.", { host: <Foreign text={at} /> })}</strong>{" "}
        {t("Nothing was stored. Tries left: {tries}.", { tries })}
        <ForeignBlock text={detail} label={t("Detail")} />
      </Notice>
    </div>
  );
}
