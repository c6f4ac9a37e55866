// The ways in which a client can get the user a provider.
import type { AuthMethod, ClientCapabilities } from "@agentclientprotocol/sdk";

/** Added to the bridge's own command line, it runs `zcode-agent-help setup` in the bridge's place. */
const SETUP_FLAG = "--setup";

export const RETRY_METHOD: AuthMethod = {
  id: "zcode",
  name: "Use ZCode's provider",
  description:
    "Run `zcode-agent-help setup` to add an API key, or add a provider with a key in ZCode's settings. Then choose this to try again.",
};

export const SETUP_METHOD: AuthMethod = {
  id: "setup",
  name: "Enter an API key",
  description: "Asks for a key in a terminal, tries it and stores it. A Coding Plan key will do.",
};

export function authMethods(capabilities: ClientCapabilities | undefined): AuthMethod[] {
  if (capabilities?.auth?.terminal)
    return [{ ...SETUP_METHOD, type: "terminal", args: [SETUP_FLAG] }, RETRY_METHOD];
  if (capabilities?._meta?.["terminal-auth"] !== true) return [RETRY_METHOD];
  // Editors from before terminal methods were part of ACP take the whole command.
  const command = {
    label: SETUP_METHOD.name,
    command: process.execPath,
    args: [...process.argv.slice(1), SETUP_FLAG],
  };
  return [{ ...SETUP_METHOD, _meta: { "terminal-auth": command } }, RETRY_METHOD];
}
