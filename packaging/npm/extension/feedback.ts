// Decides what the agent is told after an edit. It is asked to correct only what it caused.
import type { Finding, Report } from "./program.ts";
import { headline, isError, listFindings, safeLine } from "./text.ts";

const MAX_OWN_FINDINGS = 10;
const MAX_OLD_ERRORS = 3;

/** Whether a finding was first seen before an edit of the agent, or after one. */
type Origin = "old" | "own";

/** Remembers the findings of one session. */
export class Feedback {
  readonly #origins = new Map<string, Origin>();
  readonly #told = new Set<string>();
  #lastFailures: string[] = [];

  /** Gives this origin to each finding and failure that has none yet. */
  record({ findings, failures }: Report, origin: Origin): void {
    // A mistake in `pilot-lint.toml` hides findings, and the edit that corrects it does not cause them.
    const wereHidden = this.#lastFailures.some((line) => !failures.includes(line));
    this.#lastFailures = failures;
    for (const finding of findings) this.#recordOnce(identity(finding), wereHidden ? "old" : origin);
    for (const line of failures) this.#recordOnce(line, origin);
  }

  #recordOnce(key: string, origin: Origin): void {
    if (!this.#origins.has(key)) this.#origins.set(key, origin);
  }

  /** The text to add to the tool's result, which is empty if there is nothing to say. */
  tell(report: Report, isEdited: (finding: Finding) => boolean): string {
    const own: Finding[] = [];
    const oldErrors: Finding[] = [];
    for (const finding of report.findings.filter(({ severity }) => severity !== "note")) {
      const key = identity(finding);
      const isNews = !this.#told.has(key);
      if (this.#origins.get(key) === "own") {
        if (isNews || isEdited(finding)) own.push(finding);
      } else if (isNews && isEdited(finding) && isError(finding)) {
        oldErrors.push(finding);
      }
    }
    const failures = report.failures.filter((line) => this.#origins.get(line) === "own" && !this.#told.has(line));
    for (const key of [...own.map(identity), ...oldErrors.map(identity), ...failures]) this.#told.add(key);

    const lines = [];
    if (own.length + failures.length > 0) {
      lines.push("pilot-lint: your edits caused these problems. Correct them, or tell the user why they should stay.");
      lines.push(...failures.slice(0, MAX_OWN_FINDINGS).map(safeLine), ...listFindings(own, MAX_OWN_FINDINGS));
    }
    if (oldErrors.length > 0) {
      lines.push("pilot-lint: this file had errors before your edit. Tell the user, and change them only if asked.");
      lines.push(...oldErrors.slice(0, MAX_OLD_ERRORS).map(headline));
      if (oldErrors.length > MAX_OLD_ERRORS) lines.push(`and ${oldErrors.length - MAX_OLD_ERRORS} more`);
    }
    return lines.join("\n");
  }
}

/** An edit moves lines and list entries, so a finding is known without its line and its indexes. */
function identity({ path, rule, pointer, message }: Finding): string {
  return JSON.stringify([path, rule, pointer.replace(/\/\d+(?=\/|$)/g, "/"), message]);
}
