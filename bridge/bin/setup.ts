import { fileURLToPath } from "node:url";
import { systemHost } from "../config/host.ts";
import { setup } from "../setup/setup.ts";

export async function runSetup(args: string[]): Promise<void> {
  const beside = (program: string): string => fileURLToPath(new URL(`${program}.js`, import.meta.url));
  const programs = { acp: beside("zcode-acp-bridge"), mcp: beside("zcode-mcp-server") };
  process.exitCode = await setup(systemHost(), args, programs);
}
