import { EXTENSIONS } from "../core/extensions.ts";

/** The bridges' own tables. */
export interface BridgeTables {
  acpMethods: readonly string[];
  acpUpdates: readonly string[];
  tools: Record<string, { description: string }>;
}

export interface Ecosystem {
  description: string;
  components: (Record<"name" | "role" | "maturity" | "use_case", string> & Record<string, unknown>)[];
  session_storage: Record<string, string | boolean>;
}

export function ecosystem({ acpMethods, acpUpdates, tools }: BridgeTables): Ecosystem {
  const extensions = Object.keys(EXTENSIONS);
  return {
    description: "ZCode serves neither MCP nor ACP itself. These unofficial programs do it for it.",
    components: [
      {
        name: "zcode-mcp-server",
        role: "Offers ZCode's tasks and code reviews as MCP tools.",
        maturity: "experimental",
        use_case: "A second opinion for Claude Code, Cursor or another agent.",
        transport: "MCP over stdio",
        config:
          "Register the command as a stdio server; in ZCode, under mcp.servers in ~/.zcode/cli/config.json.",
        tools_exposed: Object.entries(tools).map(([name, { description }]) => ({ name, description })),
      },
      {
        name: "zcode-acp-bridge",
        role: "Makes ZCode an agent of the Agent Client Protocol.",
        maturity: "experimental",
        use_case: "Conversations with ZCode in Zed, JetBrains or a script.",
        transport: "ACP over stdio",
        streaming_mode: "Pushed events, else polled events, else polled snapshots, as the build allows.",
        limitations: [
          "An extension fails as unsupported on a build that lacks it.",
          "It needs a provider with an API key.",
        ],
        acp_methods_implemented: [
          ...new Set([...acpMethods, ...extensions, ...extensions.map((name) => `_zcode/${name}`)]),
        ],
        acp_events_emitted: acpUpdates.map((event) => ({ event, status: "supported" })),
      },
      {
        name: "zcode-agent-help",
        role: "Describes the installed ZCode, and checks its set-up.",
        maturity: "experimental",
        use_case: "Finding out what works before calling it.",
      },
    ],
    session_storage: {
      shared: true,
      location: "~/.zcode/cli/db/db.sqlite",
      rollout: "~/.zcode/cli/rollout/model-io-<sessionId>.jsonl",
      artifacts: "~/.zcode/cli/artifacts/<sessionId>/",
      memories: "~/.zcode/cli/memories/projects/<workspace>/",
      note: "The last three are the places on ZCode 0.15.",
      cross_compatible:
        "A session made by --prompt or by either bridge can be listed and resumed by the others.",
    },
  };
}
