// The keys of this JSON are those of zcode-open-bridge, which scripts and agents read.
import { type AppServer, appServer } from "./app-server.ts";
import { type BridgeTables, type Ecosystem, ecosystem } from "./ecosystem.ts";
import { type Environment, environment } from "./environment.ts";
import { type Installed, versionOf } from "./installed.ts";
import { type NativeCli, nativeCli } from "./native-cli.ts";

export interface Sources extends BridgeTables {
  /** Undefined if there is none. */
  zcode: Installed | undefined;
  isInstalled(program: string): boolean;
}

interface Overview {
  tool: string;
  version_described: string;
  what_it_is: string;
  three_layers: Record<"layer" | "name" | "summary" | "entry", string>[];
}

export interface Catalogue extends Overview {
  native_cli: NativeCli;
  app_server: AppServer;
  ecosystem: Ecosystem;
  environment: Environment;
}

const LAYERS = {
  native_cli: {
    name: "Headless CLI",
    summary: "One task a run, for scripts and CI.",
    entry: 'zcode --prompt "<text>"',
  },
  app_server: {
    name: "App-server protocol",
    summary: "Many sessions and turns in one process, over a private protocol.",
    entry: "zcode app-server --stdio",
  },
  ecosystem: {
    name: "Bridges",
    summary: "The same over open protocols: MCP for agents, ACP for editors.",
    entry: "zcode-mcp-server / zcode-acp-bridge",
  },
};

function overview(version: string): Overview {
  return {
    tool: "zcode",
    version_described: version,
    what_it_is:
      "ZCode is Z.AI's coding agent. Given a task, it reads and edits files, runs commands and searches the web.",
    three_layers: Object.entries(LAYERS).map(([layer, about]) => ({ layer, ...about })),
  };
}

function inLayer<T>(layer: keyof typeof LAYERS, content: T): T {
  return { layer, name: LAYERS[layer].name, ...content };
}

const SECTIONS = {
  overview: async ({ zcode }: Sources) => overview(await versionOf(zcode)),
  native_cli: async ({ zcode }: Sources) => inLayer("native_cli", await nativeCli(zcode)),
  app_server: async ({ zcode }: Sources) => inLayer("app_server", await appServer(zcode)),
  ecosystem: async (sources: Sources) => inLayer("ecosystem", ecosystem(sources)),
  environment: ({ zcode, isInstalled }: Sources) => environment(zcode, isInstalled),
};

export const SECTION_NAMES = Object.keys(SECTIONS);

export function section(sources: Sources, name: string): Promise<object> {
  const build = Object.entries(SECTIONS).find(([key]) => key === name)?.[1];
  if (build) return build(sources);
  throw new Error(`Unknown section ${JSON.stringify(name)}. Choose from: ${SECTION_NAMES.join(", ")}.`);
}

export async function catalogue(sources: Sources): Promise<Catalogue> {
  const [native_cli, app_server, ecosystem, environment] = await Promise.all([
    SECTIONS.native_cli(sources),
    SECTIONS.app_server(sources),
    SECTIONS.ecosystem(sources),
    SECTIONS.environment(sources),
  ]);
  return { ...overview(environment.zcode_version), native_cli, app_server, ecosystem, environment };
}
