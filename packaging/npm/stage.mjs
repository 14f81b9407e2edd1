// Lays out two npm packages for `npm pack`: `pilot-lint`, and the one that holds a target's native program.
// Usage: node stage.mjs DIRECTORY TARGET PROGRAM
//
// Neither package names the other as a dependency, because npm would ask the registry for a name that we do not own.
import { execFileSync } from "node:child_process";
import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import manifest from "./package.json" with { type: "json" };
import { platformPackage } from "./platform.mjs";

/** @type {Record<string, string>} Node's names for Rust's targets */
const PLATFORMS = {
  "aarch64-apple-darwin": "darwin-arm64",
  "aarch64-unknown-linux-gnu": "linux-arm64",
  "x86_64-apple-darwin": "darwin-x64",
  "x86_64-pc-windows-msvc": "win32-x64",
  "x86_64-unknown-linux-gnu": "linux-x64",
};

const [directory, target, program] = process.argv.slice(2);
const root = join(import.meta.dirname, "../..");
const metadata = execFileSync("cargo", ["metadata", "--no-deps", "--format-version=1"], { cwd: root });
const { version, description, license, keywords } = JSON.parse(metadata.toString()).packages[0];

/**
 * @param {string} name the package's directory
 * @param {Record<string, unknown>} fields of its package.json
 * @param {Record<string, string>} files where each file of the package comes from
 */
function stage(name, fields, files) {
  const into = join(directory, name);
  for (const [path, source] of Object.entries({ ...files, LICENSE: join(root, "LICENSE") })) {
    cpSync(source, join(into, path), { recursive: true, dereference: true });
  }
  writeFileSync(join(into, "package.json"), `${JSON.stringify({ ...fields, version, license }, null, 2)}\n`);
}

const platform = PLATFORMS[target];
if (!platform) throw new Error(`no npm platform is listed for ${target}; add it to PLATFORMS`);
// It has no `os` or `cpu` field. A project lists it directly, and npm would then refuse to install on other platforms.
stage(
  platform,
  {
    name: platformPackage(platform),
    description: `The native pilot-lint program for ${platform}`,
    // Yarn would otherwise keep the program inside a zip file.
    preferUnplugged: true,
  },
  { [platform.startsWith("win32") ? "bin/pilot-lint.exe" : "bin/pilot-lint"]: program },
);

const sources = ["launcher.mjs", "platform.mjs", "extension"].map((name) => [name, join(import.meta.dirname, name)]);
stage(
  manifest.name,
  { ...manifest, description, keywords: [...keywords, "pi-package"] },
  { ...Object.fromEntries(sources), "README.md": join(root, "README.md") },
);
