import { acceptsFlags, type Installed, type Support } from "./installed.ts";

interface Described {
  category: string;
  name: string;
  description: string;
  arg?: string;
  [detail: string]: unknown;
}

/** `supported` is given where all builds agree. Elsewhere `probe` is tried on the installed one. */
const CAPABILITIES: (Described & { supported?: boolean; probe?: string[] })[] = [
  {
    category: "input",
    name: "text-prompt",
    description: "Runs one prompt.",
    arg: "--prompt <text>",
    example: 'zcode --mode plan --prompt "Explain the build"',
  },
  {
    category: "input",
    name: "file-attach",
    description: "Attaches a file; repeatable.",
    arg: "--attach <path>",
  },
  {
    category: "input",
    name: "working-directory",
    description: "Sets the project folder.",
    arg: "--cwd <path>",
  },
  {
    category: "input",
    name: "skill-loading",
    description: "Follows one of the installed skills.",
    arg: '--prompt "/skill <name> <task>"',
    see_also: "zcode skills list --json",
  },
  {
    category: "input",
    name: "goal-setting",
    description: "Works towards a goal.",
    arg: "--target <objective>",
    equivalent: '--prompt "/goal <objective>"',
  },
  {
    category: "input",
    name: "target-replace",
    description: "With --target, replaces the session's goal.",
    arg: "--target-replace",
  },
  {
    category: "input",
    name: "locale",
    description: "Sets the language of ZCode's own messages.",
    arg: "--locale en-US|zh-CN|auto",
    probe: ["--locale", "en-US"],
  },
  {
    category: "input",
    name: "stdin-pipe",
    supported: false,
    description: "Reads the prompt from standard input.",
    workaround: "Save the text to a file and pass --attach.",
  },
  { category: "output", name: "text", description: "Prints the answer as plain text, by default." },
  {
    category: "output",
    name: "json",
    description: "Prints one object at the end.",
    arg: "--json",
    output_schema: {
      sessionId: "string",
      response: "string",
      usage: { inputTokens: "number", outputTokens: "number" },
      traceId: "string",
      eventCount: "number",
    },
  },
  { category: "output", name: "no-color", description: "Leaves out colour codes.", arg: "--no-color" },
  {
    category: "output",
    name: "verbose",
    description: "Adds the cause and stack to errors.",
    arg: "--verbose",
  },
  {
    category: "output",
    name: "stream-json",
    description: "Prints one event a line, then the result.",
    arg: "--output-format stream-json",
    probe: ["--output-format", "stream-json"],
  },
  {
    category: "permission",
    name: "mode",
    description: "Sets what runs unasked. Nobody can be asked in a headless run, so the rest is denied.",
    arg: "--mode <mode>",
    values: {
      plan: "Read-only tools. A permission check, not a sandbox.",
      build: "Read-only tools and the project's allow rules.",
      edit: "As build, and file edits.",
      yolo: "Everything. The default with --prompt.",
    },
  },
  {
    category: "permission",
    name: "guarded-mode",
    description: "As yolo, except for dangerous commands.",
    arg: "--mode guarded",
    probe: ["--mode", "guarded"],
  },
  {
    category: "permission",
    name: "disallowed-tools",
    description: "Removes tools, in every mode.",
    arg: "--disallowed-tools <name,...>",
    probe: ["--disallowed-tools", "Write"],
  },
  { category: "session", name: "resume", description: "Continues a session.", arg: "--resume <sessionId>" },
  {
    category: "session",
    name: "continue",
    description: "Continues the folder's last session.",
    arg: "--continue",
  },
  {
    category: "session",
    name: "fork",
    supported: false,
    description: "Branches a session, by a flag.",
    workaround: "Call session/fork, where app_server lists it as supported.",
  },
  {
    category: "session",
    name: "rewind",
    supported: false,
    description: "Returns to a checkpoint, by a flag.",
    workaround: "Call session/rewind, where app_server lists it as supported.",
  },
  {
    category: "diagnostic",
    name: "doctor",
    description: "Shows ZCode's runtime and packaging.",
    arg: "doctor",
  },
  {
    category: "agency",
    name: "autonomous-tools",
    description: "Reads, searches and edits files, runs commands and fetches pages as the task needs.",
    limitations: { tool_whitelist: "no flag", max_turns: "no flag", max_budget: "no flag" },
  },
];

const MODEL_VARIABLES = {
  ZCODE_MODEL: { description: "The model's id.", example: "GLM-5.2" },
  ZCODE_BASE_URL: { description: "The provider's URL.", example: "https://api.z.ai/api/anthropic" },
  ANTHROPIC_API_KEY: { description: "The provider's key.", example: "<your key>" },
};

const REGISTRY_VARIABLES = {
  ZCODE_BUILTIN_PROVIDER_CONFIG_FILE: {
    description: "The table of built-in providers.",
    example: "<resources>/config/provider/zcode-builtin.json",
  },
  ZCODE_PERSONAL_PROVIDER_CONFIG_FILE: {
    description: "Your providers and default model.",
    example: "~/.zcode/v2/provider_config.json",
  },
};

const HEADLESS_MODES = [
  {
    name: "prompt",
    description: "Runs one prompt to its end, prints the answer and exits.",
    usage: 'zcode --prompt "<text>" [options]',
    best_for: "A task that one request describes.",
    mutually_exclusive_with: ["target"],
  },
  {
    name: "target",
    description: "Sets a goal and takes turns until it is met.",
    usage: 'zcode --target "<objective>" [options]',
    best_for: "Long work with a clear end.",
    mutually_exclusive_with: ["prompt"],
    equivalent_to: '--prompt "/goal <objective>"',
  },
];

export async function nativeCli(zcode: Installed | undefined): Promise<NativeCli> {
  const probes = CAPABILITIES.map(({ probe }) => probe).filter((probe) => probe !== undefined);
  const accepted = await acceptsFlags(zcode, probes);
  const capabilities = CAPABILITIES.map(({ category, name, probe, supported = true, ...rest }) => ({
    category,
    name,
    supported: probe ? (accepted[probes.indexOf(probe)] ?? null) : supported,
    ...rest,
  }));
  const builtin = zcode?.env.ZCODE_BUILTIN_PROVIDER_CONFIG_FILE;
  return {
    binary: zcode?.entry ?? "zcode",
    env_required: zcode?.registry ? REGISTRY_VARIABLES : MODEL_VARIABLES,
    config_note: zcode?.registry
      ? `Set both files${builtin ? ` (the built-in one is ${builtin})` : ""}. On this build ZCODE_BASE_URL ` +
        "redirects ZCode's platform calls, so never put a model's URL in it."
      : "The CLI does not read the desktop app's ~/.zcode/v2/config.json. Set the three variables, " +
        "or a provider and model.main in ~/.zcode/cli/config.json.",
    headless_modes: HEADLESS_MODES,
    capabilities,
    known_limitations: [
      "--prompt runs every tool unasked unless you pass --mode.",
      "A run in which tools were denied can still exit 0.",
      "No flag sets the model, an output schema, or a limit on turns, time or spending.",
      "Every failure exits 1, and its cause is only on standard error.",
    ],
  };
}

export interface NativeCli {
  binary: string;
  env_required: Record<string, { description: string; example: string }>;
  config_note: string;
  headless_modes: typeof HEADLESS_MODES;
  capabilities: (Described & { supported: Support })[];
  known_limitations: string[];
}
