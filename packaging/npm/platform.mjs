// The npm packages that hold the native program, one for each platform.
import { createRequire } from "node:module";

export const PROGRAM_NAME = process.platform === "win32" ? "pilot-lint.exe" : "pilot-lint";

/** @param {string} platform Node's names for a system and a processor, as in `linux-x64` */
export function platformPackage(platform = `${process.platform}-${process.arch}`) {
  return `@pilot-lint/${platform}`;
}

/** The native program for this platform, if its package is installed together with this one. */
export function packagedProgram() {
  try {
    return createRequire(import.meta.url).resolve(`${platformPackage()}/bin/${PROGRAM_NAME}`);
  } catch {
    return undefined;
  }
}
