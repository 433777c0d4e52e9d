import { useMemo, useState } from "preact/hooks";
import { indent, items, members, stringOf } from "../api/json";
import type { ToolReply } from "../api/types";
import { Foreign, ForeignBlock } from "../summary/Foreign";
import { Badge } from "../ui/Notice";
import { Section } from "../ui/Screen";

// SVG is left out: it is a document, and can hold far more than a picture.
const raster = /^image\/(png|jpeg|gif|webp|avif|bmp)$/;

export function Reply({ reply: { result, failed } }: { reply: ToolReply }) {
  const [raw, setRaw] = useState(false);
  const fields = useMemo(() => members(result), [result]);
  const blocks = useMemo(() => items(fields.get("content")).map((block) => members(block)), [fields]);
  const message = stringOf(fields.get("message"));
  const structured = fields.get("structuredContent");
  const bad = failed || fields.get("isError") === "true";

  return (
    <Section
      title="Result"
      actions={
        <span role="status">
          <Badge tone={bad ? "bad" : "good"}>{bad ? "Failed" : "OK"}</Badge>
        </span>
      }
    >
      <div class="reply card padded stack tight">
        {blocks.map((block, i) => (
          <Block key={i} block={block} />
        ))}
        {blocks.length === 0 &&
          (message || structured ? (
            <ForeignBlock text={message ?? indent(structured ?? "")} label="Text of the result" />
          ) : (
            <p class="muted">The result has no content.</p>
          ))}
        <details class="more-fields" onToggle={(event) => setRaw(event.currentTarget.open)}>
          <summary>Raw result</summary>
          {raw && <ForeignBlock text={indent(result)} label="The result as JSON" />}
        </details>
      </div>
    </Section>
  );
}

export function Block({ block }: { block: Map<string, string> }) {
  const source = block.has("resource") ? members(block.get("resource")) : block;
  const [text, type = "", uri] = ["text", "mimeType", "uri"].map((key) => stringOf(source.get(key)));
  const data = stringOf(source.get("data") ?? source.get("blob"));
  if (text !== undefined) return <ForeignBlock text={text} label="Text of the result" />;
  if (data && raster.test(type)) return <img src={`data:${type};base64,${data}`} alt="Sent by the server" />;
  return (
    <p class="muted">
      Only in the raw result: <Foreign text={[stringOf(block.get("type")), type, uri].filter(Boolean).join(" ")} />
    </p>
  );
}
