// Recordings as a target: the fake plays back what a ZCode once said.
import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join, relative, resolve, sep } from "node:path";
import * as z from "zod";
import {
  type Build,
  callsOf,
  fileOf,
  type Header,
  installFakeZCode,
  nearestBuilds,
  type Recording,
  readRecording,
  resolveBuild,
  type Script,
  sourceOf,
  tracksOf,
  variablesOfInstall,
} from "../../../fake-zcode/index.ts";
import { type Fingerprint, matrixSchema } from "../../model/matrix.ts";
import type { Scenario } from "../scenario.ts";
import { findBuiltinProviders } from "./find.ts";
import { useScriptedProvider, writeText } from "./providers.ts";
import type { Prepared, Sandbox, Target } from "./target.ts";

export const BUILD_FILE = "build.json";
export const FINGERPRINT_FILE = "fingerprint.json";

export const fingerprintFileSchema = z.object({
  formatVersion: z.literal(1),
  fingerprint: matrixSchema.shape.targets.element.shape.fingerprint,
});

export function recordingPath(folder: string, scenario: string): string {
  return resolve(folder, `${scenario}.jsonl`);
}

/** A build has a recording of its own only where it differs from the build before it. */
export function shippedRecording(build: string, scenario: string, programs: string): string | undefined {
  return [recordingPath(join(programs, "../recordings", build), scenario)].find(existsSync);
}

/**
 * Installs a fake that plays the recording back.
 * @param build Answers what the recording does not hold, with the script.
 */
export function installPlayback(
  path: string,
  build: Build,
  { home, scratch }: Sandbox,
  script: Script,
): Prepared {
  const { entry } = installFakeZCode({ dir: scratch, build: sourceOf(build), script });
  const { env, secrets } = useScriptedProvider(home, "https://provider.invalid", findBuiltinProviders(entry));
  return {
    entry,
    fakeVariables: variablesOfInstall(entry, build),
    env: { ...env, FAKE_ZCODE_PLAYBACK: path },
    secrets,
  };
}

/** A playback of the scenario, which also leaves the workspace as the recorded ZCode left it. */
export function preparePlayback(path: string, build: Build, scenario: Scenario, sandbox: Sandbox): Prepared {
  const { workspace } = sandbox;
  const recording = readRecording(path);
  return {
    ...installPlayback(path, build, sandbox, scenario.script),
    // The checks must see what the recorded ZCode wrote, and not what the fake did in its place.
    async close(): Promise<void> {
      const files = { ...scenario.files, ...recording.header.files };
      for (const name of [...filesNamedIn(recording), ...Object.keys(recording.header.files ?? {})]) {
        if (Object.hasOwn(files, name)) writeText(join(workspace, name), files[name] ?? "");
        else rmSync(join(workspace, name), { force: true, recursive: true });
      }
    },
  };
}

function filesNamedIn({ processes }: Recording): string[] {
  const { turns, workspaces } = tracksOf(processes);
  return turns.flatMap(({ summary, sessionId }) =>
    callsOf(summary).flatMap(
      (call) => (/^(Write|Edit)$/.test(call.name) && fileOf(call, workspaces.get(sessionId))) || [],
    ),
  );
}

/** The build that `record` learned; failing that, the built-in one that is nearest. */
function buildOfFolder(folder: string, header: Header, fingerprint: Fingerprint | undefined): Build {
  const learned = resolve(folder, BUILD_FILE);
  if (existsSync(learned)) return resolveBuild(learned);
  return nearestBuilds({ ...header, ...fingerprint })[0];
}

function readFingerprint(path: string): Fingerprint | undefined {
  if (!existsSync(path)) return undefined;
  try {
    return fingerprintFileSchema.parse(JSON.parse(new TextDecoder().decode(readFileSync(path)))).fingerprint;
  } catch {
    throw new Error(`${path} is not a fingerprint of format version 1. Record again, or remove the file.`);
  }
}

function folderTarget(folder: string): Target[] {
  const headers = readdirSync(folder)
    .filter((name) => name.endsWith(".jsonl"))
    .sort()
    .map((name) => readRecording(join(folder, name)).header);
  const [first] = headers;
  if (!first) return [];
  const fingerprint = readFingerprint(join(folder, FINGERPRINT_FILE));
  const build = buildOfFolder(folder, first, fingerprint);
  const target: Target = {
    // Also what `--against` takes to repeat a check, so never a bare name that could be a build's.
    id: relative(".", folder)
      .replaceAll(sep, "/")
      .replace(/^[^/]*$/, "./$&"),
    evidence: headers.every(({ evidence }) => evidence === "captured") ? "captured" : "reconstructed",
    description: `Replay of ${first.build}: ${first.source}`,
    fingerprint,
    methods: fingerprint?.methods ?? [...build.methods],
    skips: ({ id, recordable }) =>
      recordable && existsSync(recordingPath(folder, id)) ? undefined : "not recorded",
    prepare: async (scenario, sandbox) =>
      preparePlayback(recordingPath(folder, scenario.id), build, scenario, sandbox),
  };
  return [target];
}

/** One target for the recordings in the folder, or else one for each folder in it. */
export function recordedTargets(folder: string): Target[] {
  const own = folderTarget(folder);
  if (own.length > 0) return own;
  const nested = readdirSync(folder, { withFileTypes: true })
    .flatMap((entry) => (entry.isDirectory() ? entry.name : []))
    .sort((a, b) => a.localeCompare(b, "en", { numeric: true }))
    .flatMap((name) => folderTarget(join(folder, name)));
  if (nested.length > 0) return nested;
  throw new Error(`${folder} holds no .jsonl recordings. Make some with \`zob-conformance record\`.`);
}
