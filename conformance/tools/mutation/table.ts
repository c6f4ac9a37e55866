// The table of changed ZCodes, derived from what the bridges use of the protocol.

import * as z from "zod";
import {
  type Build,
  COMMANDS,
  METHODS,
  paramShapesOf,
  resolveBuild,
  V4_COMMAND,
} from "../../../fake-zcode/index.ts";
import type { Use } from "../../model/protocol.ts";
import { REFUSED_CALLS } from "../../suites/zcode/common/sessions.ts";

/** The build that every row changes. */
export const BASE: Build = resolveBuild("0.18.0");

export interface Mutation {
  change: "crashes" | "refuses" | "ignores" | "renames" | "never-asks";
  subject: string;
  path?: string;
}

/** `renames turn.completed usage.inputTokens` */
export function nameOf({ change, subject, path }: Mutation): string {
  return [change, subject, path].filter(Boolean).join(" ");
}

export function mutationNamed(name: string): Mutation {
  const [change, subject = "", path] = name.split(" ");
  return { change: change as Mutation["change"], subject, path };
}

/** A ZCode cannot go on without a required param. One that lost it refuses the call, which is another row. */
function isRequired(method: string, param: string): boolean {
  if (method === V4_COMMAND) return !param.startsWith("base");
  const [name = "", type = ""] = method.split(":");
  const shape = COMMANDS.get(type)?.payload(paramShapesOf(BASE)) ?? METHODS[name]?.shapeOn?.(BASE);
  const schema = shape?.[param.replace("payload.", "")];
  return schema !== undefined && !z.safeParse(schema, undefined).success;
}

function mutationsOf({ kind, subject, path = "" }: Use): Mutation[] {
  if (kind === "method") return [{ change: "crashes", subject }];
  if (kind === "tool") return [{ change: "never-asks", subject }];
  if (kind === "field") return [{ change: "renames", subject, path }];
  // All v4 commands have one envelope.
  const method = subject.startsWith(V4_COMMAND) && !path.startsWith("payload.") ? V4_COMMAND : subject;
  const changes = isRequired(method, path) ? (["refuses"] as const) : (["refuses", "ignores"] as const);
  return changes.map((change) => ({ change, subject: method, path }));
}

export function tableOf(uses: Use[]): Mutation[] {
  const refused = REFUSED_CALLS.map(({ name }): Use => ({ kind: "tool", subject: name }));
  // To rename a field that holds others is to lose each of them, and each has a row. So has each v4 command.
  const isHolder = (use: Use): boolean =>
    use.kind === "field"
      ? uses.some(({ subject, path }) => subject === use.subject && path?.startsWith(`${use.path}.`))
      : use.subject === V4_COMMAND;
  // Scripts make up such frames, to see that a bridge lets them pass.
  const isMadeUp = ({ subject }: Use): boolean => /^future\b/.test(subject);
  const mutations = [...uses, ...refused]
    .filter((use) => !isHolder(use) && !isMadeUp(use))
    .flatMap(mutationsOf);
  return [...new Set(mutations.map(nameOf))].sort().map(mutationNamed);
}
