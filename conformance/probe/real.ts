// An installed ZCode as a target: on the scripted model in a sandbox, or with `live` on the user's provider.

import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import {
  type Build,
  installFakeZCode,
  isFakeZCode,
  sourceOf,
  type Visits,
  whyUnservable,
} from "../../fake-zcode/index.ts";
import type { Pace } from "../harness/drivers/silence.ts";
import { findBuiltinProviders } from "../harness/targets/find.ts";
import { installedPlayOf } from "../harness/targets/installed-play.ts";
import { prepareOnServedModel, useOwnProvider } from "../harness/targets/providers.ts";
import type { Target } from "../harness/targets/target.ts";
import { turns } from "../suites/zcode/common/turns.ts";
import { sorted, withFingerprint } from "./fingerprint.ts";

const NEVER_CALLED =
  "ZCode never called the scripted model. If ZCODE_BIN is a launcher, name the zcode.cjs behind it. Otherwise this build may take its provider from somewhere new: try --live.";
/** In a new HOME every start is a first start, which can take over 20 seconds, and several run at once. */
const PATIENCE_MS = 120_000;
/** A run has one installed ZCode, so its probes and scenarios all learn from each other. */
const pace: Pace = { hangs: new Map() };

/** @param methods The app-server methods that it has, as far as they are known. */
export function hermeticTarget(
  entry: string,
  onClose?: (visits: Visits) => void,
  methods: string[] = [],
): Target {
  const pushesEvents = methods.includes("session/subscribe");
  return {
    id: "real",
    evidence: "live",
    methods,
    patienceMs: PATIENCE_MS,
    pace,
    mayBeFlaky: true,
    skips({ live, fakeOnly, script, ...scenario }) {
      if (live) return "runs only with --live";
      return (
        fakeOnly ?? (script && whyUnservable(installedPlayOf({ ...scenario, script }, pushesEvents).script))
      );
    },
    async prepare(scenario, { home }) {
      const { script, ...rest } = installedPlayOf(scenario, pushesEvents);
      // A real ZCode would really run a command that a script only pretends to.
      const reason = whyUnservable(script);
      if (reason) throw new Error(`A scenario that ${reason} cannot run on a real ZCode. Mark it fakeOnly.`);
      return { ...(await prepareOnServedModel(entry, { ...scenario, script }, home, onClose)), ...rest };
    },
  };
}

/** Installs a fake build in `dir`, so that it is probed and recorded just as a real ZCode is. */
export function installedFake(build: Build, dir: string): { entry: string; target: Target } {
  const { entry } = installFakeZCode({ dir, build: sourceOf(build) });
  return {
    entry,
    target: { ...hermeticTarget(entry, undefined, [...build.methods]), build, evidence: "reconstructed" },
  };
}

export async function realTarget(
  entry: string,
  { live, timeoutMs = PATIENCE_MS }: { live?: boolean; timeoutMs?: number } = {},
): Promise<Target> {
  const builtin = findBuiltinProviders(entry);
  const seen: Visits[] = [];
  const probed = { ...hermeticTarget(entry, (visits) => seen.push(visits)), patienceMs: timeoutMs };
  const { fingerprint, played } = await withFingerprint(probed, Boolean(builtin));
  const calledModel = seen.some(({ turnCalls }) => turnCalls > 0);
  const isFake = isFakeZCode(entry) || seen.some(({ byFake }) => byFake);
  const provider = live ? "the user's provider" : "the scripted model";

  const methods = played[turns.id]?.methods ?? [];
  const target: Target = {
    ...hermeticTarget(entry, undefined, methods),
    evidence: isFake ? "reconstructed" : "live",
    description: `${isFake ? "An install of the fake" : "The installed"} ZCode, on ${provider}`,
    fingerprint: {
      ...fingerprint,
      sha256: createHash("sha256").update(readFileSync(entry)).digest("hex"),
      tools: calledModel
        ? sorted(seen.flatMap(({ tools }) => [...tools].filter((name) => !name.startsWith("mcp__"))))
        : undefined,
    },
  };
  if (live) {
    return {
      ...target,
      patienceMs: undefined,
      pace: undefined,
      // A second play would spend more quota.
      mayBeFlaky: false,
      skips: (scenario) => (scenario.live ? undefined : "needs the scripted model"),
      prepare: async (_, { home }) => ({ entry, ...useOwnProvider(home, builtin) }),
    };
  }
  // If no turn began, the checks name the refusal or silence that kept it from beginning.
  if (calledModel || Object.keys(fingerprint.events ?? {}).length === 0) return { ...target, played };
  // The scenarios still run, since their failures say more about the cause than this does.
  console.error(NEVER_CALLED);
  const { prepare } = hermeticTarget(
    entry,
    () => {
      throw new Error(NEVER_CALLED);
    },
    methods,
  );
  return { ...target, prepare };
}
