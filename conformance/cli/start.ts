// The bin that is named like the package, which is all that a launcher such as the ACP registry can run.
// It starts a bridge in this process, before any of the gate is loaded.
const BRIDGES = new Map([
  ["acp", "zcode-acp-bridge"],
  ["mcp", "zcode-mcp-server"],
  // For terminal auth, some clients replace a launcher's arguments instead of adding to them.
  ["--setup", "zcode-acp-bridge"],
]);

const bridge = BRIDGES.get(process.argv[2] ?? "");
await (bridge ? import(new URL(`${bridge}.js`, import.meta.url).href) : import("./bin.ts"));

export {};
