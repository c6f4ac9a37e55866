// Recordings as a target: the fake plays back what a ZCode once said.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, relative, resolve, sep } from "node:path";
import * as z from "zod";
import { BUILDS, installFakeZCode, resolveBuild } from "../../fake-zcode/index.ts";
import { readRecording } from "../../fake-zcode/replay/recording.ts";
import { type Fingerprint, matrixSchema } from "../report/matrix.ts";
import { findBuiltinProviders } from "./find.ts";
import { useScriptedProvider, writeText } from "./providers.ts";
import type { Prepared, Sandbox, Target } from "./target.ts";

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

export function prepareReplay(path: string, { home, workspace, scratch }: Sandbox): Prepared {
  const { providerRegistry = false, files = {} } = readRecording(path).header;
  // The build decides only how the install looks to a bridge.
  const lookalike = BUILDS.find(({ quirks }) => quirks.includes("provider-registry") === providerRegistry);
  const { entry } = installFakeZCode({ dir: scratch, build: lookalike?.id ?? "" });
  const builtin = providerRegistry ? findBuiltinProviders(entry) : undefined;
  const { env, secrets } = useScriptedProvider(home, "https://provider.invalid", builtin);
  return {
    entry,
    env: { ...env, FAKE_ZCODE_RECORDING: path },
    secrets,
    async close(): Promise<void> {
      for (const [name, text] of Object.entries(files)) writeText(join(workspace, name), text);
    },
  };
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
  const target: Target = {
    // Also what `--against` takes to repeat a check, so never a bare name that could be a build's.
    id: relative(".", folder)
      .replaceAll(sep, "/")
      .replace(/^[^/]*$/, "./$&"),
    evidence: headers.every(({ evidence }) => evidence === "captured") ? "captured" : "reconstructed",
    description: `Replay of ${first.build}: ${first.source}`,
    fingerprint,
    methods: fingerprint?.methods ?? [...resolveBuild(first.build.replace(/\+[0-9a-f]{8}$/, "")).methods],
    skips: ({ id, recordable }) =>
      recordable && existsSync(recordingPath(folder, id)) ? undefined : "not recorded",
    prepare: async ({ id }, sandbox) => prepareReplay(recordingPath(folder, id), sandbox),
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
