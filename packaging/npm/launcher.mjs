#!/usr/bin/env node
// The `pilot-lint` command of the npm package: runs the native program from this platform's package.
import { spawnSync } from "node:child_process";
import { packagedProgram, platformPackage } from "./platform.mjs";

/**
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  console.error(`error: ${message}`);
  process.exit(2);
}

const program =
  packagedProgram() ??
  fail(
    `pilot-lint needs the package ${platformPackage()}, which is not installed.\n` +
      "It is in no registry. Install it from its .tgz file, or build pilot-lint with cargo.",
  );
const { status, signal, error } = spawnSync(program, process.argv.slice(2), { stdio: "inherit" });
if (error) fail(`cannot start pilot-lint: ${error.message}`);
if (signal) process.kill(process.pid, signal);
process.exitCode = status ?? 2;
