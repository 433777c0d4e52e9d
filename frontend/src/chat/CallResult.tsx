import { useMemo } from "preact/hooks";
import { indent, isJSON, items, members, stringOf } from "../api/json";
import type { Row } from "../api/types";
import { Block } from "../console/Reply";
import { ForeignBlock } from "../summary/Foreign";
import { Rows } from "../summary/Summary";

/** JSON as labelled rows if it is an object with members, and otherwise as it stands. */
export function Values({ caption, json }: { caption: string; json: string }) {
  const rows = useMemo(() => rowsOf(json), [json]);
  if (rows.length > 0) return <Rows caption={caption} rows={rows} />;
  return (
    <div class="captioned">
      <p class="caption">{caption}</p>
      <ForeignBlock text={json} label={caption} follow />
    </div>
  );
}

function rowsOf(json: string): Row[] {
  return [...members(isJSON(json) ? json : "")].map(([label, value]) => {
    const text = stringOf(value);
    return text ? { label, value: text } : { label, value: indent(value), literal: true };
  });
}

/** The one text of a result, or else its structured content. */
function bodyOf(result: string): string | undefined {
  const fields = members(result);
  const [block, ...more] = items(fields.get("content"));
  if (block === undefined) return fields.get("structuredContent");
  return more.length === 0 ? stringOf(members(block).get("text")) : undefined;
}

/** What is in a MCPlet's envelope, if the text is one. */
function opened(text = ""): { result?: string; message?: string; code?: string } {
  const envelope = members(isJSON(text) ? text : "");
  if (!envelope.has("_meta") || envelope.size !== 2) return {};
  const error = members(envelope.get("error"));
  return { result: envelope.get("result"), message: stringOf(error.get("message")), code: stringOf(error.get("code")) };
}

/** The code of a failed result, such as X_DECLINED. */
export function codeOf(result: string): string | undefined {
  return opened(bodyOf(result)).code;
}

export function CallResult({ result }: { result: string }) {
  return useMemo(() => {
    const body = bodyOf(result);
    const inner = opened(body);
    if (body) return <Values caption="Result" json={inner.result ?? inner.message ?? body} />;
    const blocks = items(members(result).get("content"));
    return (
      <div class="captioned reply">
        <p class="caption">Result</p>
        {blocks.map((block, i) => (
          <Block key={i} block={members(block)} />
        ))}
        {blocks.length === 0 && <p class="muted">The result has no content.</p>}
      </div>
    );
  }, [result]);
}
