const invisible = /(?![\n\t])[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]/gu;

/** Spells out invisible and direction-changing characters, as the host does in a summary. */
export function spellOut(text: string): string {
  return text.replace(invisible, (char) => `⟨U+${char.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}⟩`);
}

/** Splits text so that the odd pieces are runs of escapes. */
export function splitEscapes(text: string): string[] {
  return text.split(/((?:⟨U\+[0-9A-F]{4,6}⟩)+)/);
}

export function measure(text: string): { lines: number; characters: number } {
  let lines = text.endsWith("\n") ? 0 : 1;
  let characters = 0;
  for (const char of text) {
    characters++;
    if (char === "\n") lines++;
  }
  return { lines, characters };
}

const blockSize = 8192;

/** Cuts text into blocks that can be laid out one at a time: after a line where there is one. */
export function blocks(text: string): string[] {
  const result = [];
  for (let start = 0; start < text.length; ) {
    let block = text.slice(start, start + blockSize);
    if (start + block.length < text.length) {
      // Never cut through an escape or a surrogate pair.
      block = block.slice(0, block.lastIndexOf("\n") + 1) || block.replace(/⟨[^⟩]{0,8}$|[\uD800-\uDBFF]$/, "");
    }
    result.push(block);
    start += block.length;
  }
  return result;
}
