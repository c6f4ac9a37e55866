// What a client can show. One that advertises nothing, and is not known, gets the plainest form of everything.
import type { InitializeRequest } from "@agentclientprotocol/sdk";
import { fields } from "../wire/json.ts";

export interface Abilities {
  hasForms?: boolean;
  hasNotices?: boolean;
  hasCompactions?: boolean;
  hasSubagents?: boolean;
  hasTerminals?: boolean;
  /** It shows all of a permission request: each option's name, every content block, and line breaks in a title. */
  showsWholeDialogs?: boolean;
  /** It shows the updates and requests that come while no prompt is open. */
  listensBetweenPrompts?: boolean;
}

/** What ACP has no capability for, by `clientInfo.name`. Add a client only when you have seen it on screen. */
const KNOWN_CLIENTS = new Map<string | undefined, Abilities>([
  ["zed", { showsWholeDialogs: true, listensBetweenPrompts: true }],
  ["agent-shell", { listensBetweenPrompts: true }],
]);

export function abilitiesOf({ clientCapabilities, clientInfo }: InitializeRequest): Abilities {
  const { elicitation, session, subagents, _meta: conventions } = clientCapabilities ?? {};
  const stated = { ...KNOWN_CLIENTS.get(clientInfo?.name), ...fields(conventions?.zcode) };
  return {
    hasForms: Boolean(elicitation?.form),
    hasNotices: Boolean(session?.notices),
    hasCompactions: Boolean(session?.compaction),
    hasSubagents: Boolean(subagents),
    hasTerminals: conventions?.terminal_output === true,
    showsWholeDialogs: stated.showsWholeDialogs === true,
    // A child session never has a prompt of its own.
    listensBetweenPrompts: stated.listensBetweenPrompts === true || Boolean(subagents),
  };
}
