import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Builds the program once, with the screens in frontend/dist, and returns the teardown. */
export default function build() {
  const folder = mkdtempSync(join(tmpdir(), "wicket-build-"));
  const remove = () => rmSync(folder, { recursive: true });
  const program = join(folder, "wicket");
  try {
    execFileSync("go", ["build", "-o", program, "."], { cwd: join(import.meta.dirname, "../../.."), stdio: "inherit" });
  } catch (error) {
    remove();
    throw error;
  }
  process.env.WICKET_PROGRAM = program;
  return remove;
}
