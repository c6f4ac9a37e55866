// The habits of real ACP clients, as data. The driver acts them out, and the checks read what their user saw.
import type { Json, Transcript } from "../../model/transcript.ts";

export interface ClientProfile {
  /** Its `clientInfo.name`, if it sends one. */
  name?: string;
  /** Less the file and terminal services, which a bridge to ZCode has no use for. */
  capabilities?: Json;
  /** What it shows of a tool call, besides the title. */
  shows: ("raw-input" | "content" | "leading-diff")[];
  /** It shows no title that has a line break. */
  needsOneLineTitles?: boolean;
  /** It shows an option's kind in place of its name. */
  hidesOptionNames?: boolean;
  /** Whichever option the user picks, it sends the last of that kind. */
  sendsLastOfKind?: boolean;
  /** It takes only these option ids for a yes, and otherwise sends the refusal. */
  yesIds?: string[];
  /** It allows every request without asking its user. */
  approvesAll?: boolean;
  /** After one "always", it answers "always" to every request by itself. If that is not offered, it names no option. */
  repeatsAlways?: boolean;
  /** A session's new permission request replaces the open one, which is never answered. */
  keepsOneDialog?: boolean;
  /** It cancels the prompt when its user refuses a request. */
  cancelsOnRefusal?: boolean;
  /** It ignores updates and requests while no prompt is open, and cancels its dialogs when a prompt ends. */
  dropsBetweenPrompts?: boolean;
  /** It puts tags around each prompt, and repeats the earlier ones. */
  wrapsPrompts?: boolean;
  /** Where in a prompt it links the open file. */
  attaches?: "before" | "after";
}

const CODECOMPANION: ClientProfile = {
  name: "CodeCompanion.nvim",
  shows: ["leading-diff"],
  hidesOptionNames: true,
  sendsLastOfKind: true,
  dropsBetweenPrompts: true,
};

const AVANTE: ClientProfile = {
  shows: ["content"],
  sendsLastOfKind: true,
  yesIds: ["allow", "allow_once", "allow_always"],
  repeatsAlways: true,
  keepsOneDialog: true,
  wrapsPrompts: true,
  attaches: "before",
};

const AGENTIC: ClientProfile = { shows: ["content"], needsOneLineTitles: true, attaches: "after" };

export const CLIENT_PROFILES = {
  zed: {
    name: "zed",
    capabilities: { _meta: { terminal_output: true, "terminal-auth": true } },
    shows: ["raw-input", "content"],
  },
  codecompanion: CODECOMPANION,
  avante: AVANTE,
  "avante-approve-all": { ...AVANTE, approvesAll: true },
  agentic: AGENTIC,
  "agent-shell": { name: "agent-shell", shows: ["content"], cancelsOnRefusal: true },
  /** No real client: the worst habit of each Neovim plugin. */
  plainest: { ...AGENTIC, ...AVANTE, ...CODECOMPANION, name: undefined },
} satisfies Record<string, ClientProfile>;

export type ClientName = keyof typeof CLIENT_PROFILES;

export const DEFAULT_CLIENT: ClientName = "zed";

const OPEN_FILE = "notes.txt";
const REPEATED_PROMPTS = 5;
const WRAPPED = /^<previous_user_message>(.*?)<\/previous_user_message>/s;

/** The profile of the client on this link of the transcript. */
export function profileOn({ notes }: Transcript, link: number): ClientProfile {
  return CLIENT_PROFILES[(notes[`client ${link}`] as ClientName | undefined) ?? DEFAULT_CLIENT];
}

/** The id that the client sends when its user picks this option. */
export function sentOption(profile: ClientProfile, options: Json[], picked: Json): string | undefined {
  const lastOf = (kind: string): Json => options.findLast((option) => option.kind === kind);
  if (profile.yesIds && !profile.yesIds.includes(picked.optionId)) return lastOf("reject_once")?.optionId;
  return (profile.sendsLastOfKind ? lastOf(picked.kind) : picked).optionId;
}

/** The blocks that the client sends for the last of the prompts that its user has typed. */
export function promptBlocks(profile: ClientProfile, typed: string[], workspaceUrl: URL): Json[] {
  const texts = profile.wrapsPrompts
    ? typed
        .slice(-REPEATED_PROMPTS)
        .map((text) => `<previous_user_message>${text}</previous_user_message>`)
        .toReversed()
    : typed.slice(-1);
  const blocks: Json[] = texts.map((text) => ({ type: "text", text }));
  if (!profile.attaches) return blocks;
  const link = { type: "resource_link", name: OPEN_FILE, uri: `${workspaceUrl}/${OPEN_FILE}` };
  return profile.attaches === "before" ? [link, ...blocks] : [...blocks, link];
}

/** What the user typed for this prompt. */
export function typedText(blocks: Json[]): string {
  const text = blocks.map((block) => block.text ?? "").join("");
  return WRAPPED.exec(text)?.[1] ?? text;
}
