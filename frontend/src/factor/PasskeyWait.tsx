import type { Page } from "../api/types";
import { useT } from "../language/translate";
import { Button, CopyButton } from "../ui/Button";
import { Progress } from "../ui/Notice";

// The desktop window has neither passkeys nor tabs, so a link there would do nothing.
const hasTabs = "credentials" in navigator;

/** The wait for a page in the browser: a passkey page, or a server's own sign-in page. */
export function PasskeyWait({ page, onCancel }: { page: Page; onCancel: () => void }) {
  const t = useT();
  return (
    <div class="passkey-wait stack tight">
      <Progress>{page.port ? "Waiting for you to sign in" : t("Waiting for your passkey")}</Progress>
      {page.port && <p>The page is the server’s, not Wicket’s. Never type your Wicket passphrase or PIN there.</p>}
      {page.code && (
        <>
          <p>{t("Type this code into the page that opened in your browser.")}</p>
          <output class="code" aria-label={t("Enrolment code")}>
            {page.code}
          </output>
        </>
      )}
      <p class="muted">
        {page.code ? t("No page? Open") : t("A page opened in your browser. If you cannot see it, open")}{" "}
        {hasTabs && /^https?:/.test(page.url) ? (
          <a href={page.url} target="_blank" rel="noreferrer">
            {page.port ? `${new URL(page.url).origin}/…` : page.url}
          </a>
        ) : (
          <code class={page.port ? "whole small" : "whole"}>{page.url}</code>
        )}
      </p>
      <div class="row">
        <CopyButton text={page.url}>{t("Copy the address")}</CopyButton>
        <Button onClick={onCancel}>{t("Cancel")}</Button>
      </div>
    </div>
  );
}
