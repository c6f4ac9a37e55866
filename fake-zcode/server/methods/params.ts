// Checks a request's params as the running build does. A method's shape lists the keys of every build.
import * as z from "zod";
import { isSimulated } from "../../builds/history.ts";
import type { Build } from "../../builds/index.ts";
import { hasKey, keyRules, withKey } from "../../builds/keys.ts";
import { RpcError } from "../errors.ts";

const ISSUES_LISTED = 5;

function invalidParams(build: Build, { issues, message }: z.ZodError): RpcError {
  const listed = issues
    .slice(0, ISSUES_LISTED)
    .map((issue) => `${issue.path.join(".") || "(root)"}: ${issue.message}`);
  const detail = build.quirks.includes("detailed-param-errors") ? ` — ${listed.join("; ")}` : "";
  return new RpcError(-32602, `Invalid params${detail}`, { name: "ZodError", message });
}

/** Refuses a request with a param that the build lacks, whatever the method's shape lets through. */
export function refuseLackingParams(build: Build, method: string, params: unknown): void {
  const issues = keyRules(build, "params", method)
    .filter(({ key, has }) => !has && hasKey(params, key))
    .map(({ key }): z.core.$ZodIssue => {
      const path = key.split(".");
      const keys = path.splice(-1);
      return { code: "unrecognized_keys", keys, path, message: `Unrecognized key: "${keys[0]}"` };
    });
  if (issues.length > 0) throw invalidParams(build, new z.ZodError(issues));
}

/** The strict schema of a shape, without the keys that the build lacks. */
export function paramsSchema(build: Build, method: string, shape: z.ZodRawShape): z.ZodObject {
  const lacking = keyRules(build, "params", method).flatMap(({ key, has }) => (has ? [] : key));
  return z.strictObject(Object.fromEntries(Object.entries(shape).filter(([key]) => !lacking.includes(key))));
}

/** A param that a build file adds, and that the shape does not know, is accepted and has no effect. */
export function parseParams(build: Build, method: string, schema: z.ZodObject, params: unknown): unknown {
  const { data, error } = schema.safeParse(params, { jitless: true });
  if (!error) return data;
  const unknown = error.issues.flatMap((issue) => {
    const parents = issue.path.filter((step) => typeof step === "string");
    return issue.code === "unrecognized_keys" ? issue.keys.map((key) => [...parents, key].join(".")) : [];
  });
  const added = keyRules(build, "params", method).find(
    // A bare name that a built-in build adds holds only for the methods whose shapes have it.
    ({ subject, key, has }) => has && unknown.includes(key) && (subject || !isSimulated("params", key)),
  );
  if (!added || !hasKey(params, added.key)) throw invalidParams(build, error);
  return parseParams(build, method, schema, withKey(params, added.key, undefined));
}
