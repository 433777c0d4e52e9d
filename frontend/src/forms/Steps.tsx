import { useLayoutEffect, useState } from "preact/hooks";
import type { Options } from "../api/request";
import { call } from "../api/session";
import type { FormCheck, FormReview, OpenForm } from "../api/types";
import { useT } from "../language/translate";
import { toTop } from "../shell/route";
import { Button } from "../ui/Button";
import { Problem } from "../ui/Notice";
import { useAction } from "../ui/useAction";
import { Review } from "./Review";
import { Values } from "./Values";

interface Props {
  form: OpenForm;
  focus: boolean;
  /** Runs a request that may end the form. `detail` says why it failed. */
  answer: <T extends { detail: string } | null>(request: Promise<T>) => Promise<T>;
}

/** The steps of a form that is open. What was typed lives here, and goes with it. */
export function Steps({ form, focus, answer }: Props) {
  const t = useT();
  const { id } = form;
  const [values, setValues] = useState(() => new Map(form.inputs.map(({ name, value }) => [name, value])));
  const [review, setReview] = useState<FormReview>();
  const [returned, setReturned] = useState<{ failed?: FormCheck }>();
  const refusing = useAction();
  useLayoutEffect(toTop, [review]);

  function goBack(failed?: FormCheck) {
    setReview(undefined);
    setReturned({ failed });
  }

  const refuse = (how: "form.decline" | "form.cancel") => () => refusing.run(() => answer(call(how, { id })));
  const refusals = (
    <>
      <Problem message={refusing.error} />
      <Button look="quiet" onClick={refuse("form.cancel")}>
        {t("Cancel")}
      </Button>
      <Button onClick={refuse("form.decline")}>{t("Decline")}</Button>
    </>
  );

  if (!review) {
    return (
      <Values
        form={form}
        values={values}
        focus={focus || Boolean(returned)}
        returned={Boolean(returned)}
        failed={returned?.failed}
        onInput={setValues}
        onReview={setReview}
      >
        {refusals}
      </Values>
    );
  }

  const { ticket } = review;
  async function check(options: Options) {
    const result = await answer(call("form.check", { id, ticket }, options));
    if (!result.passed && result.tries > 0) goBack(result);
    return result.passed;
  }
  const confirm = (options: Options, totp?: string) =>
    answer(call("form.confirm", { id, ticket, totp, locale: t.language }, options));

  return (
    <Review form={form} review={review} onCheck={check} onConfirm={confirm} onBack={() => goBack()}>
      {refusals}
    </Review>
  );
}
