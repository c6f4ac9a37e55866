// ZCode's own methods that clients may call, under the names that zcode-open-bridge gave them.
import { type Fields, fields, text } from "../wire/json.ts";
import { ZCodeError } from "./errors.ts";

export interface Extension {
  /** `a|b` is satisfied by either. */
  required?: string[];
  optional?: string[];
}

export interface ExtensionCall {
  method: string;
  /** Its name in messages: `prompt/enhance/start` is "enhance start". */
  label: string;
  /** The session that it acts on, if any. */
  sessionId?: string;
  /** Only those that the method takes: ZCode rejects unknown keys. */
  params: Fields;
}

const TARGET = ["target", "checkpointId"];
const REVISION = "expectedWorkspaceRevision";

export const SESSION_EXTENSIONS: Record<string, Extension> = {
  "session/fork": { optional: TARGET },
  "session/rewind": { optional: [...TARGET, "scope", "expectedRevision"] },
  "session/rewindCascade": { optional: [...TARGET, "scope", "expectedRevision"] },
  "session/goal": { optional: ["action", "objective"] },
  "session/compact": { optional: ["instructions"] },
  "session/steer": { required: ["content"] },
  "session/setThoughtLevel": { required: ["thoughtLevel"] },
  "session/setModel": { required: ["modelId|model"] },
  "session/setMode": { required: ["mode"] },
  "session/updateRuntimeModelConfig": { required: ["runtimeModel"], optional: ["applyModelSelection"] },
  "session/cancelBackgroundTask": { required: ["taskId"] },
};

export const EXTENSIONS: Record<string, Extension> = {
  ...SESSION_EXTENSIONS,
  "workspace/readState": { optional: ["runtimeModel"] },
  "workspace/generateText": {
    required: ["modelRef|selection", "prompt"],
    optional: ["querySource", "maxOutputTokens", "temperature"],
  },
  "workspace/setDefaultModel": { required: ["model"], optional: ["runtimeModel", REVISION] },
  "workspace/setDefaultMode": { required: ["mode"], optional: [REVISION] },
  "workspace/setDefaultThoughtLevel": { required: ["thoughtLevel"], optional: [REVISION] },
  "workspace/upsertModelProvider": { required: ["provider"], optional: [REVISION] },
  "workspace/removeModelProvider": { required: ["providerId"], optional: [REVISION] },
  "workspace/updateProviderRegistry": { required: ["registry"], optional: ["includeWorkspaceState"] },
  "prompt/enhance": { required: ["prompt"], optional: ["sessionId", "context"] },
  "prompt/enhance/start": { required: ["prompt", "requestId"], optional: ["sessionId", "context"] },
  "prompt/enhance/cancel": { required: ["requestId"] },
};

export function workspaceAt(path: string): Fields {
  return { workspacePath: path, workspaceKey: path };
}

/** Throws if a required param is missing. */
export function parseExtension(method: string, given: Fields): ExtensionCall {
  const { required = [], optional = [] } = EXTENSIONS[method] ?? {};
  const isGiven = (name: string): boolean => given[name] != null && text(given[name])?.trim() !== "";
  const isOfSession = method in SESSION_EXTENSIONS;
  const missing = [...(isOfSession ? ["sessionId"] : []), ...required].find(
    (names) => !names.split("|").some(isGiven),
  );
  if (missing) throw new ZCodeError("invalid", `${method} needs ${missing.replace("|", " or ")}.`);
  const names = [...required.flatMap((each) => each.split("|")), ...optional].filter(isGiven);
  const params = Object.fromEntries(names.map((name) => [name, given[name]]));
  const label = method.split("/").slice(1).join(" ");
  if (isOfSession) return { method, label, sessionId: String(given.sessionId), params };
  const chosen = fields(given.workspace);
  const path = text(chosen.workspacePath) || text(given.workspacePath) || text(given.cwd) || process.cwd();
  const workspace = { ...workspaceAt(path), ...(chosen.workspacePath ? chosen : {}) };
  return { method, label, params: { ...params, workspace } };
}
