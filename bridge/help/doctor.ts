import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { modelName } from "../core/events.ts";
import { EXTENSIONS } from "../core/extensions.ts";
import { probeMethods, turnSource } from "./app-server.ts";
import { type Installed, output, versionOf } from "./installed.ts";
import { maskKey } from "./text.ts";

export interface Diagnosis {
  facts: [label: string, value: string][];
  warnings: string[];
  /** Each would keep a prompt from running. */
  problems: string[];
}

/** Goes as far as an open session, which asks no model anything. */
export async function diagnose(zcode: Installed, mode: string): Promise<Diagnosis> {
  const problems = zcode.credentialProblem ? [zcode.credentialProblem] : [];
  const facts = await installFacts(zcode);
  try {
    facts.push(...featureFacts(await probeMethods(zcode)));
    if (!zcode.credentialProblem) facts.push(...(await modelFacts(zcode, mode)));
  } catch (error) {
    problems.push((error as Error).message);
  }
  return { facts, warnings: zcode.warnings, problems };
}

export function diagnosisText({ facts, warnings, problems }: Diagnosis): string {
  const rows = [
    ...facts,
    // An unreadable file is a warning, until it turns out to be the problem.
    ...warnings.filter((line) => !problems.join().includes(line)).map((line) => ["Warning", line] as const),
    ...problems.map((line) => ["Problem", line] as const),
  ];
  const verdict =
    problems.length > 0
      ? "A prompt cannot run until each problem is fixed."
      : "A prompt can run. The key was not tried, since that would spend quota.";
  return `${rows.map(([label, value]) => `${label.padEnd(13)}${value}`).join("\n")}\n\n${verdict}`;
}

async function installFacts(zcode: Installed): Promise<Diagnosis["facts"]> {
  const { command, args, entry, env, providers, network, engine } = zcode;
  const [version, node, digest] = await Promise.all([
    versionOf(zcode),
    args.length > 0 ? output(command, ["--version"], env) : undefined,
    readFile(entry).then(
      (bytes) => createHash("sha256").update(bytes).digest("hex"),
      () => "unreadable",
    ),
  ]);
  const described = providers.map(
    ({ id, baseUrl, kind, apiKey, origin, keyOrigin }) =>
      `${id}: ${engine.redactor.text(baseUrl)} (${kind}), key ${maskKey(apiKey)}${keyOrigin ? ` (from ${keyOrigin})` : ""}, from ${origin}`,
  );
  const [provider = "none found", ...others] = described;
  return [
    ["ZCode", `${version} at ${entry}`],
    ["Node", args.length > 0 ? `${node ?? "unknown"} at ${command}` : "chosen by that executable"],
    ["Fingerprint", `SHA-256 ${digest}, ${zcode.registry ? "with" : "before"} the provider registry`],
    ["Provider", provider],
    ...others.map((other): [string, string] => ["Also offered", other]),
    ["Proxy", network.proxy ? `${new URL(network.proxy).host}, from ${network.origin}` : "none"],
  ];
}

function featureFacts(present: Set<string>): Diagnosis["facts"] {
  const works = (method: string): boolean =>
    present.has(method) || (method === "session/steer" && present.has("v4/command"));
  const extensions = Object.keys(EXTENSIONS);
  return [
    ["Streaming", turnSource(present)],
    ["Works", grouped(extensions.filter(works))],
    ["Not in build", grouped(extensions.filter((method) => !works(method)))],
  ];
}

/** `session/fork` and `session/goal` become `session/{fork, goal}`. */
function grouped(methods: string[]): string {
  const families = new Set(methods.map((method) => method.slice(0, method.indexOf("/") + 1)));
  const members = (family: string): string[] =>
    methods.filter((method) => method.startsWith(family)).map((method) => method.slice(family.length));
  return [...families].map((family) => `${family}{${members(family).join(", ")}}`).join(" ") || "none";
}

async function modelFacts({ engine, folder }: Installed, mode: string): Promise<Diagnosis["facts"]> {
  const { settings } = await engine.create({ cwd: folder, mode }, { update: () => {} });
  const offered = settings.models.map(({ ref }) => modelName(ref)).join(", ");
  if (!settings.model) {
    throw new Error(
      offered
        ? `ZCode chose no model. Pick a default in the app, or set ZCODE_MODEL to one of ${offered}.`
        : "ZCode offers no model, so it has rejected its provider settings. Save the provider again in the app.",
    );
  }
  return [["Model", `${modelName(settings.model)}${offered && ` (of ${offered})`}`]];
}
