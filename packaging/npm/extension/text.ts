// Turns findings into short text for the agent and for the user.
import type { Finding, Report } from "./program.ts";

const MAX_LINE_LENGTH = 400;
const MAX_FINDINGS_FOR_USER = 30;

export function isError(finding: Finding): boolean {
  return finding.severity === "error";
}

export function count(number: number, noun: string): string {
  return `${number} ${noun}${number === 1 ? "" : "s"}`;
}

/** A finding quotes a file, whose text must not act on the terminal or pass for a line of ours. */
export function safeLine(text: string): string {
  const line = text.replace(/[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu, " ");
  return (line.length > MAX_LINE_LENGTH ? `${line.slice(0, MAX_LINE_LENGTH)}…` : line).toWellFormed();
}

export function headline({ path, start, severity, rule, message }: Finding): string {
  return safeLine(`${path}:${start.line}:${start.column}: ${severity}[${rule}]: ${message}`);
}

/** Lists at most `limit` findings with their help, the most serious first. */
export function listFindings(findings: Finding[], limit: number): string[] {
  const sorted = ["error", "warning", "note"].flatMap((level) => findings.filter(({ severity }) => severity === level));
  const lines = [];
  for (const finding of sorted.slice(0, limit)) {
    lines.push(headline(finding));
    if (finding.help) lines.push(safeLine(`  help: ${finding.help}`));
  }
  if (sorted.length > limit) lines.push(`and ${sorted.length - limit} more`);
  return lines;
}

/** The line for the start of a session, if there are errors. */
export function startupLine({ findings, failures }: Report): string | undefined {
  const errors = findings.filter(isError).length + failures.length;
  return errors > 0 ? `pilot-lint: ${count(errors, "error")} in pi's configuration. Run /lint for details.` : undefined;
}

/** The answer to `/lint`. */
export function fullText({ files, findings, failures }: Report): string {
  const total = findings.length > 0 ? count(findings.length, "finding") : "no findings";
  return [
    `pilot-lint: ${failures.length > 0 ? "the check is not complete" : `${total} in ${count(files, "file")}`}`,
    ...failures.slice(0, MAX_FINDINGS_FOR_USER).map(safeLine),
    ...listFindings(findings, MAX_FINDINGS_FOR_USER),
  ].join("\n");
}
