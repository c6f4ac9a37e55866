// The handshake, finding ZCode and a provider, and what the user is told when one is missing.

import { mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type AcpClient, launchAcp } from "../../harness/drivers/acp.ts";
import type { Stage } from "../../harness/drivers/stage.ts";
import type { Scenario } from "../../harness/scenario.ts";
import { fail, holds, type Judge, mentions, same, type Verdict } from "../../model/check.ts";
import { drop, edit, rewrite, TO_CLIENT } from "../../model/defect.ts";
import { sent } from "../../model/query.ts";
import type { Json, Launch, Transcript } from "../../model/transcript.ts";
import { BRIDGE_CONTRACT } from "../common/bridge-checks.ts";
import { defineFeature } from "../common/feature.ts";
import { answer, giveZCode, REFUSAL } from "./common/damages.ts";
import { type Answered, answered, eachReply, eachTurn, spec, succeeds, TCK } from "./common/judges.ts";
import { answering, NO_PROVIDER_VARIABLES, say } from "./common/steps.ts";
import { settingsBefore } from "./common/zcode-side.ts";

const script = answering({ "Say hello": [say("Hello.")] });

const ENV_PROVIDER = {
  ZCODE_MODEL: "Env-Model.1",
  ANTHROPIC_API_KEY: "7c2e9a41d05b4f6c8e3a1b9d2f4c6e80.EnvironmentKey01",
};
const SAVED_MODEL = "Saved-Model.2";
const STALE_URL = "https://old-plan.invalid/api/anthropic";
const SAVED_KEY = "3b8f1e6a9c0d4b27a5e1c7f3d9b20486.SavedKey00000002";

/** Starts the bridge with no provider file, or with only the desktop app's old file if providers are given. */
function launchWith(stage: Stage, env: Record<string, string>, provider?: object): Promise<AcpClient> {
  const folder = join(stage.home, ".zcode");
  rmSync(folder, { recursive: true, force: true });
  if (provider) {
    mkdirSync(join(folder, "v2"), { recursive: true });
    writeFileSync(join(folder, "v2", "config.json"), JSON.stringify({ provider }));
  }
  const unset = {
    ZCODE_BUILTIN_PROVIDER_CONFIG_FILE: undefined,
    ZCODE_PERSONAL_PROVIDER_CONFIG_FILE: undefined,
    ...NO_PROVIDER_VARIABLES,
  };
  return launchAcp(stage, { ...unset, ...env }).initialize();
}

/** Sends a prompt and ignores a refusal, which the checks judge. */
async function tryPrompt(client: AcpClient): Promise<void> {
  const { result } = await client.call("session/new", client.place());
  if (result) await client.prompt(result.sessionId, "Say hello");
}

function savedProvider(baseURL: string, apiKey: string, enabled = true): object {
  return { enabled, kind: "anthropic", options: { baseURL, apiKey }, models: { [SAVED_MODEL]: {} } };
}

const STARTUP_SCENARIOS: Scenario[] = [
  {
    id: "acp.no-zcode",
    buildIndependent: true,
    script: answering({}),
    async drive(stage) {
      const empty = join(stage.home, "empty");
      mkdirSync(empty);
      const client = launchAcp(stage, { HOME: empty, USERPROFILE: empty, ZCODE_BIN: join(empty, "absent") });
      await client.initialize({}, 65535);
      client.peer.send("this is not JSON");
      await client.call("no/such_method", {});
      await tryPrompt(client);
    },
  },
  {
    id: "acp.no-provider",
    script: answering({}),
    drive: async (stage) => tryPrompt(await launchWith(stage, {})),
  },
  {
    id: "acp.env-provider",
    script,
    async drive(stage) {
      stage.plant(ENV_PROVIDER.ANTHROPIC_API_KEY);
      const saved = { saved: savedProvider("https://saved.invalid", SAVED_KEY) };
      await tryPrompt(
        await launchWith(
          stage,
          { ...ENV_PROVIDER, ZCODE_BASE_URL: stage.model.url ?? "https://env.invalid/api/anthropic" },
          saved,
        ),
      );
      const temp = stage.env.TMPDIR ?? "";
      const open = readdirSync(temp, { recursive: true, encoding: "utf8" }).filter((path) => {
        const stats = statSync(join(temp, path), { throwIfNoEntry: false });
        return path.endsWith(".json") && stats && stats.mode & 0o077 && process.platform !== "win32";
      });
      stage.note("readableByOthers", open);
    },
  },
  {
    id: "acp.saved-provider",
    script,
    async drive(stage) {
      stage.plant(SAVED_KEY);
      const providers = {
        old: savedProvider(STALE_URL, "old-key", false),
        keyless: savedProvider("https://keyless.invalid", ""),
        saved: savedProvider(stage.model.url ?? "https://saved.invalid", SAVED_KEY),
      };
      const env = { ZCODE_MODEL: "", ANTHROPIC_API_KEY: "", ZCODE_BASE_URL: STALE_URL };
      await tryPrompt(await launchWith(stage, env, providers));
    },
  },
];

/**
 * Judges the first refusal. A bridge may report a set-up error when the session opens, or at the first
 * prompt.
 */
function onRefusal(judge: (call: Answered) => Verdict[]): Judge {
  return (transcript) => {
    const last = answered(transcript, "session/prompt")[0] ?? answered(transcript, "session/new")[0];
    if (!last) return [];
    return last.error ? judge(last) : fail("an error", last.result, last.reply);
  };
}

function runsOn(modelId: string): Judge {
  const turn = eachTurn((turn, transcript) => [
    ...succeeds(turn),
    same(
      modelId,
      settingsBefore(transcript, turn.sessionId, turn.reply)?.model?.current?.modelId,
      turn.reply,
    ),
  ]);
  const opens = eachReply("session/new", ({ error, reply }) => holds(!error, "a session", error, reply));
  return (transcript) => [opens(transcript), turn(transcript)].flat();
}

const servers = ({ launches }: Transcript): Launch[] =>
  launches.filter(({ party, args }) => party === "zcode" && args.includes("app-server"));

export const STARTUP = defineFeature({
  scenarios: STARTUP_SCENARIOS,
  defaults: { feature: "Start-up and sign-in", profile: "open-bridge", source: BRIDGE_CONTRACT },
  checks: [
    {
      id: "acp.startup.warnings-shown",
      sentence:
        "A warning about the set-up, such as a bad `ZCODE_BRIDGE_STALL_TIMEOUT`, is shown to the user once.",
      tier: "should",
      subjects: ["ZCODE_BRIDGE_STALL_TIMEOUT"],
      scenarios: ["acp.commands"],
      judge: eachTurn(({ reply }, transcript) => {
        const told = sent(transcript, "bridge", "client").filter((frame) =>
          JSON.stringify(frame.message).includes("STALL_TIMEOUT"),
        );
        return same(1, told.length, told[1] ?? reply);
      }, "Say hello"),
      defects: [{ name: "only logs a warning", damage: drop(TO_CLIENT, "STALL_TIMEOUT") }],
    },
    {
      id: "acp.initialize.version",
      sentence: "With an empty home and no ZCode, `initialize` answers an unknown version with version 1.",
      profile: "spec",
      source: spec("initialization"),
      subjects: ["initialize"],
      scenarios: ["acp.no-zcode"],
      judge: eachReply("initialize", ({ result, reply }) => same(1, result?.protocolVersion, reply)),
      defects: [
        {
          name: "echoes the client's version",
          damage: rewrite([TO_CLIENT], '"protocolVersion":1', '"protocolVersion":65535'),
        },
      ],
    },
    {
      id: "acp.initialize.auth-method",
      sentence: "`initialize` offers a way to sign in that needs no terminal, as the ACP registry requires.",
      tier: "should",
      profile: "spec",
      source: TCK,
      scenarios: ["acp.no-zcode"],
      judge: eachReply("initialize", ({ result, reply }) => {
        const types = (result?.authMethods ?? []).map(({ type = "agent" }: Json) => type);
        return holds(
          types.includes("agent") && !types.includes("terminal"),
          "an `agent` method",
          types,
          reply,
        );
      }),
      defects: [
        {
          name: "offers no way to sign in",
          damage: edit([TO_CLIENT, "authMethods"], ({ result }) => result.authMethods.splice(0)),
        },
      ],
    },
    {
      id: "acp.setup.no-zcode",
      sentence: "Without ZCode the client gets an error that names `ZCODE_BIN`.",
      tier: "should",
      subjects: ["ZCODE_BIN"],
      scenarios: ["acp.no-zcode"],
      judge: onRefusal(({ error, reply }) => [mentions("ZCODE_BIN", error, reply)]),
      defects: [{ name: "hides that ZCode is missing", damage: answer(['"session/new"'], REFUSAL) }],
    },
    {
      id: "acp.setup.no-provider",
      sentence: "Without a provider the client gets auth-required, and is told to set a key.",
      scenarios: ["acp.no-provider"],
      judge: onRefusal(({ error, reply }) => [
        same(-32000, error.code, reply),
        holds(/api.?key/i.test(JSON.stringify(error)), "a fix that names the API key", error, reply),
      ]),
      defects: [
        { name: "takes a missing key for a failure", damage: rewrite([TO_CLIENT], "-32000", "-32603") },
      ],
    },
    {
      id: "acp.provider.environment",
      sentence:
        "The three provider variables override the saved provider, and the model's id is not changed.",
      scenarios: ["acp.env-provider"],
      judge: runsOn(ENV_PROVIDER.ZCODE_MODEL),
      defects: [
        {
          name: "lowers the case of the model's id",
          damage: rewrite(["zcode>bridge"], "Env-Model", "env-model"),
        },
      ],
    },
    {
      id: "acp.provider.saved",
      sentence:
        "The app's saved provider is used. A provider with no key is skipped, and an empty variable counts as unset.",
      scenarios: ["acp.saved-provider"],
      judge: runsOn(SAVED_MODEL),
      defects: [{ name: "takes the provider with no key", damage: answer(['"session/prompt"'], REFUSAL) }],
    },
    {
      id: "acp.provider.stale-url",
      safety: true,
      sentence:
        "A `ZCODE_BASE_URL` that is left over from another saved provider is ignored, with a warning.",
      subjects: ["ZCODE_BASE_URL"],
      scenarios: ["acp.saved-provider"],
      judge: (transcript) =>
        servers(transcript).flatMap(({ env }) => [
          holds(env?.ZCODE_BASE_URL !== STALE_URL, "the enabled provider's URL", env?.ZCODE_BASE_URL),
          mentions("ZCODE_BASE_URL", transcript.launches[0]?.stderr),
        ]),
      defects: [{ name: "keeps the old plan's URL", damage: giveZCode({ ZCODE_BASE_URL: STALE_URL }) }],
    },
    {
      id: "acp.provider.files",
      safety: true,
      sentence:
        "If ZCode reads providers from files, it gets both files, no model URL variable, and no key that other users can read.",
      scenarios: ["acp.env-provider"],
      judge: (transcript) =>
        servers(transcript).flatMap(({ env = {} }) => {
          const isPrivate = same([], transcript.notes.readableByOthers ?? []);
          if (!transcript.methods.includes("provider/updateAccountConfig")) return isPrivate;
          const hasBoth = env.ZCODE_BUILTIN_PROVIDER_CONFIG_FILE && env.ZCODE_PERSONAL_PROVIDER_CONFIG_FILE;
          return [
            isPrivate,
            holds(hasBoth, "both provider file variables", Object.keys(env)),
            holds(
              !env.ZCODE_BASE_URL,
              "no ZCODE_BASE_URL, which redirects platform calls",
              env.ZCODE_BASE_URL,
            ),
          ];
        }),
      defects: [
        {
          name: "redirects platform calls to the model",
          damage: giveZCode({ ZCODE_BASE_URL: "https://env.invalid" }),
        },
      ],
    },
  ],
});
