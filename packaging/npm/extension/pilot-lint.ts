// The pi extension: it checks pi's configuration when a session starts, after the agent's edits, and on `/lint`.
import { resolve } from "node:path";
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { Feedback } from "./feedback.ts";
import { absolutePath } from "./paths.ts";
import { check, type Finding, type Report } from "./program.ts";
import { fullText, isError, safeLine, startupLine } from "./text.ts";

/** The agent waits for the check of an edit, which normally takes milliseconds. */
const EDIT_TIMEOUT_MS = 2_000;
const TIMEOUT_MS = 30_000;
/** With the user's own files, which every check includes, this is what the session reads. */
const PROJECT_FILES = "--affected-by=.pi";

export default function pilotLint(pi: ExtensionAPI): void {
  const feedback = new Feedback();
  /** The files that each running tool call edits. */
  const editsByCall = new Map<string, string[]>();
  const sessionEnd = new AbortController();
  let isPaused = false;

  /** It does not throw, since pi would then block the edit. After one failure, no edit waits for the program. */
  async function checkEdits(ctx: ExtensionContext, paths: string[]): Promise<Report | undefined> {
    if (isPaused) return undefined;
    try {
      const edited = paths.map((path) => `--affected-by=${path}`);
      return await check(pi, [PROJECT_FILES, ...edited], { cwd: ctx.cwd, timeout: EDIT_TIMEOUT_MS });
    } catch {
      isPaused = true;
      show(ctx, "pilot-lint could not run, so edits are not checked. Run /lint to see why.", "warning");
      return undefined;
    }
  }

  pi.on("session_start", (_event, ctx) => {
    // pi does not wait for this. It fails silently if the program cannot run, or if the session ends first.
    check(pi, [PROJECT_FILES], { cwd: ctx.cwd, timeout: TIMEOUT_MS, signal: sessionEnd.signal })
      .then((report) => {
        const line = startupLine(report);
        if (line) show(ctx, line, "warning");
      })
      .catch(() => {});
  });

  // In print mode, pi does not exit while a program that it started is running.
  pi.on("session_shutdown", () => sessionEnd.abort());

  pi.on("tool_call", async ({ toolName, toolCallId, input }, ctx) => {
    if (!["write", "edit"].includes(toolName) || !("path" in input) || typeof input.path !== "string") return;
    const path = absolutePath(input.path, ctx.cwd);
    const report = await checkEdits(ctx, [path]);
    if (!report) return;
    // Another call may have written its file during this check, so what is in that file need not be old.
    const changing = [...editsByCall.values()].flat();
    const findings = report.findings.filter((finding) => !isIn(changing, finding, ctx));
    feedback.record({ ...report, findings }, "old");
    editsByCall.set(toolCallId, [path]);
  });

  pi.on("tool_result", async ({ toolCallId, parentToolCallId, content, structuredContent }, ctx) => {
    const paths = editsByCall.get(toolCallId);
    if (!paths) return;
    const report = await checkEdits(ctx, paths);
    if (!report) return;
    feedback.record(report, "own");
    editsByCall.delete(toolCallId);

    // When a script edits a file, the model sees only the result of the script.
    if (parentToolCallId) {
      editsByCall.set(parentToolCallId, [...(editsByCall.get(parentToolCallId) ?? []), ...paths]);
      return;
    }
    const text = feedback.tell(report, (finding) => isIn(paths, finding, ctx));
    return text ? { content: [...content, { type: "text", text }], structuredContent } : undefined;
  });

  // A call that another extension blocks has no result.
  pi.on("turn_end", () => editsByCall.clear());

  pi.registerCommand("lint", {
    description: "Check pi's configuration, or the file or directory that you name",
    async handler(argument, ctx) {
      try {
        const path = argument.trim();
        const files = path ? absolutePath(path, ctx.cwd) : PROJECT_FILES;
        const report = await check(pi, [files], { cwd: ctx.cwd, timeout: TIMEOUT_MS });
        isPaused = false;
        const text = fullText(report);
        const hasFailed = report.failures.length > 0 || report.findings.some(isError);
        show(ctx, text, hasFailed ? "warning" : "info");
        if (hasFailed || report.findings.length > 0) {
          // The user's next message may be "fix these".
          const content = `The user ran /lint and saw this. Change nothing unless asked.\n${text}`;
          pi.sendMessage({ customType: "pilot-lint", content, display: false }, { deliverAs: "nextTurn" });
        }
      } catch (error) {
        show(ctx, safeLine(`pilot-lint could not run: ${error instanceof Error ? error.message : error}`), "error");
      }
    },
  });
}

/** In print and JSON mode there is no interface, and stdout belongs to pi. */
function show(ctx: ExtensionContext, text: string, level: "info" | "warning" | "error"): void {
  if (ctx.hasUI) ctx.ui.notify(text, level);
  else console.error(text);
}

function isIn(paths: string[], finding: Finding, ctx: ExtensionContext): boolean {
  return paths.includes(resolve(ctx.cwd, finding.path));
}
