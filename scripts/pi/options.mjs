// The arguments of scripts/ask-pi, which gives the same ones to each of its scripts.
import { parseArgs } from "node:util";

export const { values: options } = parseArgs({
  options: {
    modules: { type: "string", default: "" },
    binary: { type: "string", default: "" },
    files: { type: "string", default: "5000" },
    setups: { type: "string", default: "2000" },
    record: { type: "string" },
    seed: { type: "string", default: "1" },
  },
});
if (![options.files, options.setups, options.seed].every((number) => /^\d+$/.test(number))) {
  console.error(
    "usage: scripts/ask-pi [--binary FILE] [--files COUNT] [--setups COUNT] [--record FILE] [--seed NUMBER]",
  );
  process.exit(2);
}
