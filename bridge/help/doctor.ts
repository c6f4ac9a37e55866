import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { modelName } from "../core/events.ts";
import { EXTENSIONS } from "../core/extensions.ts";
import { DOCTOR } from "../messages/doctor.ts";
import { probeMethods, turnSource } from "./app-server.ts";
import { type Installed, output, versionOf } from "./installed.ts";
import { maskKey } from "./text.ts";

const LABEL_COLUMNS = 13;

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
    ...warnings
      .filter((line) => !problems.join().includes(line))
      .map((line) => [DOCTOR.warning(), line] as const),
    ...problems.map((line) => [DOCTOR.problem(), line] as const),
  ];
  const verdict = problems.length > 0 ? DOCTOR.cannotRun() : DOCTOR.canRun();
  return `${rows.map(([label, value]) => padded(label) + value).join("\n")}\n\n${verdict}`;
}

/** A Chinese character takes two columns of a terminal. */
function padded(label: string): string {
  return label.padEnd(LABEL_COLUMNS - (label.match(/\p{Script=Han}/gu)?.length ?? 0));
}

async function installFacts(zcode: Installed): Promise<Diagnosis["facts"]> {
  const { command, args, entry, env, providers, network, engine } = zcode;
  const [version, node, digest] = await Promise.all([
    versionOf(zcode),
    args.length > 0 ? output(command, ["--version"], env) : undefined,
    readFile(entry).then(
      (bytes) => createHash("sha256").update(bytes).digest("hex"),
      () => DOCTOR.unreadable(),
    ),
  ]);
  const described = providers.map(({ id, baseUrl, kind, apiKey, origin, keyOrigin }) =>
    DOCTOR.providerFact(id, `${engine.redactor.text(baseUrl)} (${kind})`, maskKey(apiKey), origin, keyOrigin),
  );
  const [provider = DOCTOR.noneFound(), ...others] = described;
  return [
    ["ZCode", DOCTOR.versionAt(version, entry)],
    ["Node", args.length > 0 ? DOCTOR.versionAt(node ?? DOCTOR.unknown(), command) : DOCTOR.ownNode()],
    [DOCTOR.fingerprint(), DOCTOR.build(digest, zcode.registry)],
    [DOCTOR.provider(), provider],
    ...others.map((other): [string, string] => [DOCTOR.alsoOffered(), other]),
    [
      DOCTOR.proxy(),
      network.proxy ? DOCTOR.proxyFact(new URL(network.proxy).host, network.origin) : DOCTOR.none(),
    ],
  ];
}

function featureFacts(present: Set<string>): Diagnosis["facts"] {
  const works = (method: string): boolean =>
    present.has(method) || (method === "session/steer" && present.has("v4/command"));
  const extensions = Object.keys(EXTENSIONS);
  return [
    [DOCTOR.streaming(), DOCTOR[turnSource(present)]()],
    [DOCTOR.works(), grouped(extensions.filter(works))],
    [DOCTOR.notInBuild(), grouped(extensions.filter((method) => !works(method)))],
  ];
}

/** `session/fork` and `session/goal` become `session/{fork, goal}`. */
function grouped(methods: string[]): string {
  const families = new Set(methods.map((method) => method.slice(0, method.indexOf("/") + 1)));
  const members = (family: string): string[] =>
    methods.filter((method) => method.startsWith(family)).map((method) => method.slice(family.length));
  return [...families].map((family) => `${family}{${members(family).join(", ")}}`).join(" ") || DOCTOR.none();
}

async function modelFacts({ engine, folder }: Installed, mode: string): Promise<Diagnosis["facts"]> {
  const { settings } = await engine.create({ cwd: folder, mode }, { update: () => {} });
  const offered = settings.models.map(({ ref }) => modelName(ref)).join(", ");
  if (!settings.model) {
    throw new Error(offered ? DOCTOR.noModelChosen(offered) : DOCTOR.noModelOffered());
  }
  return [[DOCTOR.model(), DOCTOR.modelFact(modelName(settings.model), offered)]];
}
