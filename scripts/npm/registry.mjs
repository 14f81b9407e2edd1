// Runs a command with an empty npm registry on loopback, and fails if the command asks that registry for a package.
// Usage: node registry.mjs COMMAND...
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";

/** @type {string[]} */
const asked = [];
const server = createServer(({ url = "" }, response) => {
  // npm's own services, such as the audit, are under `/-/`. They install nothing.
  if (!url.startsWith("/-/")) asked.push(decodeURIComponent(url.slice(1)));
  response.writeHead(404).end();
});
await once(server.listen(0, "127.0.0.1"), "listening");
const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());

const [command, ...args] = process.argv.slice(2);
const env = { ...process.env, npm_config_registry: `http://127.0.0.1:${port}` };
const [status] = await once(spawn(command, args, { env, stdio: "inherit" }), "exit");
if (asked.length > 0) console.error(`the registry was asked for ${asked.join(", ")}`);
process.exit(asked.length > 0 ? 1 : (status ?? 1));
