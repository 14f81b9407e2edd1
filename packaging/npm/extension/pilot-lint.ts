// The pi extension: it checks pi's configuration when a session starts, after the agent's edits, and on `/lint`.
import { resolve } from "node:path";
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { Feedback } from "./feedback.ts";
import { absolutePath } from "./paths.ts";
import { check, type Finding, type Report } from "./program.ts";
import { changedFiles, namedPaths, readStamps, type Stamps } from "./stamps.ts";
import { fullText, isError, safeLine, startupLine } from "./text.ts";

/** The agent waits for the check of an edit, which normally takes milliseconds. */
const EDIT_TIMEOUT_MS = 2_000;
const TIMEOUT_MS = 30_000;
/** With the user's own files, which every check includes, this is what the session reads. */
const PROJECT_FILES = "--affected-by=.pi";

/** What a running tool call edits. */
interface Edit {
  /** The paths to check besides the session's files. */
  named: string[];
  /** The files that the call writes, or that have changed since it began. */
  files(): string[];
}

export default function pilotLint(pi: ExtensionAPI): void {
  const feedback = new Feedback();
  const editsByCall = new Map<string, Edit[]>();
  /** The watched files as they were when a shell command last had them checked. */
  let checkedStamps: Stamps = new Map();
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

  /** Remembers the findings that are there before a call, so that the agent is not blamed for them. */
  async function recordOldFindings(ctx: ExtensionContext, paths: string[]): Promise<void> {
    const report = await checkEdits(ctx, paths);
    if (!report) return;
    // Another call may have written its file during this check, so what is in that file need not be old.
    const changing = [...editsByCall.values()].flat().flatMap((edit) => edit.files());
    const findings = report.findings.filter((finding) => !isIn(changing, finding, ctx));
    feedback.record({ ...report, findings }, "old");
  }

  async function beforeWrite(ctx: ExtensionContext, path: string): Promise<Edit> {
    await recordOldFindings(ctx, [path]);
    return { named: [path], files: () => [path] };
  }

  /** Most commands change none of pi's files, so the program runs only if a stamp has changed. */
  async function beforeCommand(ctx: ExtensionContext, command: string): Promise<Edit> {
    const named = namedPaths(command, ctx.cwd);
    const stamps = readStamps(named, ctx.cwd);
    if (changedFiles(checkedStamps, stamps).length > 0) await recordOldFindings(ctx, named);
    checkedStamps = stamps;
    return { named, files: () => changedFiles(stamps, readStamps(named, ctx.cwd)) };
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
    if (isPaused) return;
    if (["write", "edit"].includes(toolName) && "path" in input && typeof input.path === "string") {
      editsByCall.set(toolCallId, [await beforeWrite(ctx, absolutePath(input.path, ctx.cwd))]);
    } else if (["bash", "powershell"].includes(toolName) && "command" in input && typeof input.command === "string") {
      editsByCall.set(toolCallId, [await beforeCommand(ctx, input.command)]);
    }
  });

  pi.on("tool_result", async ({ toolCallId, parentToolCallId, content, structuredContent }, ctx) => {
    const edits = editsByCall.get(toolCallId) ?? [];
    const named = edits.flatMap((edit) => edit.named);
    const paths = edits.flatMap((edit) => edit.files());
    const report = paths.length > 0 ? await checkEdits(ctx, named) : undefined;
    editsByCall.delete(toolCallId);
    if (!report) return;
    feedback.record(report, "own");

    // When a script edits a file, the model sees only the result of the script.
    if (parentToolCallId) {
      editsByCall.set(parentToolCallId, [...(editsByCall.get(parentToolCallId) ?? []), ...edits]);
      return;
    }
    const text = feedback.tell(report, (finding) => isIn(paths, finding, ctx));
    return text ? { content: [...content, { type: "text", text }], structuredContent } : undefined;
  });

  // Between two prompts, the user may have changed a file that is not watched.
  pi.on("agent_start", () => {
    checkedStamps = new Map();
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
