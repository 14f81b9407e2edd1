#!/usr/bin/env node
// The `pilot-lint` command of the npm package: runs the native program from this platform's package.
import { spawnSync } from "node:child_process";
import { createRequire } from "node:module";

const platformPackage = `pilot-lint-${process.platform}-${process.arch}`;
const suffix = process.platform === "win32" ? ".exe" : "";

/**
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  console.error(`error: ${message}`);
  process.exit(2);
}

function nativeProgram() {
  try {
    return createRequire(import.meta.url).resolve(`${platformPackage}/bin/pilot-lint${suffix}`);
  } catch {
    return fail(
      `pilot-lint needs the package ${platformPackage}, which is not installed.\n` +
        "Install again without --omit=optional, or, on a platform that has no package, build pilot-lint with cargo.",
    );
  }
}

const { status, signal, error } = spawnSync(nativeProgram(), process.argv.slice(2), { stdio: "inherit" });
if (error) fail(`cannot start pilot-lint: ${error.message}`);
if (signal) process.kill(process.pid, signal);
process.exitCode = status ?? 2;
