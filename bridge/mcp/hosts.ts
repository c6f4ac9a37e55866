// What the host of a call can do, and what it allows.
import {
  CLIENT_CAPABILITIES_META_KEY,
  CLIENT_INFO_META_KEY,
  type McpServer,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { fields, text } from "../wire/json.ts";

/** How much of a form's message a host shows, in a terminal of 80 by 24. The user cannot scroll to the rest. */
export interface FormView {
  rows: number;
  /** A message of several lines is not wrapped: each line is cut at the edge. */
  wrapsOnlyOneLine?: boolean;
}

interface Traits {
  /** How long a call waits if it does not say. */
  waitSeconds: number;
  /** The largest state, as JSON, that the host passes to its model uncut. */
  resultBytes: number;
  formView?: FormView;
  /** It gives its model the structured content and also the text, so a copy as text would double the cost. */
  showsStructureAndText?: boolean;
  /** In its modes that never ask, it declines each form as if the user had. */
  declinesUnasked?: boolean;
}

export interface Host extends Traits {
  /** How it asks its user: by a request of the server's, or in 2026-07-28 by repeating the call with the answer. */
  elicitation: "request" | "repeat" | undefined;
}

/** The official clients give up on a call after a minute. The size is under the 25,000 tokens that Claude Code allows. */
const ANY_HOST: Traits = { waitSeconds: 50, resultBytes: 30_000 };

/** MCP has no way to ask for these, so they are listed by the name that each host gives. `npm run hosts` tests them. */
const KNOWN_HOSTS: Record<string, Traits> = {
  "claude-code": { ...ANY_HOST, waitSeconds: 270, formView: { rows: 4, wrapsOnlyOneLine: true } },
  // Codex ends a call after 300 seconds. For a model that it does not know, it cuts a result at 12,000 characters.
  "codex-mcp-client": {
    waitSeconds: 270,
    resultBytes: 11_000,
    formView: { rows: 12 },
    showsStructureAndText: true,
    declinesUnasked: true,
  },
  opencode: { ...ANY_HOST, waitSeconds: 270 },
  "gemini-cli-mcp-client": { ...ANY_HOST, waitSeconds: 270 },
};

export function hostOf({ server }: McpServer, { mcpReq }: ServerContext, isModern: boolean): Host {
  const envelope = fields(mcpReq.envelope);
  const { name } = fields(isModern ? envelope[CLIENT_INFO_META_KEY] : server.getClientVersion());
  const { elicitation } = fields(
    isModern ? envelope[CLIENT_CAPABILITIES_META_KEY] : server.getClientCapabilities(),
  );
  // A host that names no kind of elicitation has forms.
  const { form, url } = fields(elicitation);
  const hasForms = Boolean(elicitation) && (!url || Boolean(form));
  return {
    ...ANY_HOST,
    ...KNOWN_HOSTS[text(name) ?? ""],
    elicitation: hasForms ? (isModern ? "repeat" : "request") : undefined,
  };
}
