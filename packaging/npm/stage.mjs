// Lays out two npm packages for `npm pack`: `pilot-lint`, and the one that holds a target's native program.
// Usage: node stage.mjs DIRECTORY TARGET PROGRAM
import { execFileSync } from "node:child_process";
import { cpSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";

/** @type {Record<string, {os: string, cpu: string}>} Node's names for Rust's targets */
const PLATFORMS = {
  "aarch64-apple-darwin": { os: "darwin", cpu: "arm64" },
  "aarch64-unknown-linux-gnu": { os: "linux", cpu: "arm64" },
  "x86_64-apple-darwin": { os: "darwin", cpu: "x64" },
  "x86_64-pc-windows-msvc": { os: "win32", cpu: "x64" },
  "x86_64-unknown-linux-gnu": { os: "linux", cpu: "x64" },
};

const [directory, target, program] = process.argv.slice(2);
const root = join(import.meta.dirname, "../..");
const metadata = execFileSync("cargo", ["metadata", "--no-deps", "--format-version=1"], { cwd: root });
const { name, version, description, license, keywords } = JSON.parse(metadata.toString()).packages[0];

/** @param {{os: string, cpu: string}} platform */
const packageFor = ({ os, cpu }) => `${name}-${os}-${cpu}`;

/**
 * @param {{name: string} & Record<string, unknown>} manifest
 * @param {Record<string, string>} files where each file of the package comes from
 */
function stage(manifest, files) {
  const into = join(directory, manifest.name);
  for (const [path, source] of Object.entries({ ...files, LICENSE: join(root, "LICENSE") })) {
    cpSync(source, join(into, path));
  }
  writeFileSync(join(into, "package.json"), `${JSON.stringify({ ...manifest, version, license }, null, 2)}\n`);
}

const platform = PLATFORMS[target];
if (!platform) throw new Error(`no npm platform is listed for ${target}; add it to PLATFORMS`);
stage(
  {
    name: packageFor(platform),
    description: `The native ${name} program for ${platform.os} on ${platform.cpu}`,
    os: [platform.os],
    cpu: [platform.cpu],
    // Yarn would otherwise keep the program inside a zip file.
    preferUnplugged: true,
  },
  { [`bin/${basename(program)}`]: program },
);
stage(
  {
    name,
    description,
    keywords,
    bin: { [name]: "launcher.mjs" },
    engines: { node: ">=18" },
    optionalDependencies: Object.fromEntries(Object.values(PLATFORMS).map((each) => [packageFor(each), version])),
  },
  { "launcher.mjs": join(import.meta.dirname, "launcher.mjs"), "README.md": join(root, "README.md") },
);
