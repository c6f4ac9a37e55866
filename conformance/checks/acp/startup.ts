import { fail, holds, mentions, same, type Verdict } from "../../model/check.ts";
import type { Json, Launch, Transcript } from "../../model/transcript.ts";
import { ENV_PROVIDER, SAVED_MODEL, STALE_URL } from "../../scenarios/acp/startup.ts";
import { BRIDGE_CONTRACT } from "../common.ts";
import {
  type Answered,
  answered,
  checksOf,
  eachReply,
  eachTurn,
  type Judge,
  spec,
  succeeds,
  TCK,
} from "./parts.ts";
import { settingsBefore } from "./zcode-side.ts";

/** A bridge may find a fault in the set-up as it opens the session, or at the first prompt. */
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

export const STARTUP = checksOf("Start-up and sign-in", BRIDGE_CONTRACT, [
  {
    id: "initialize.version",
    sentence: "With an empty home and no ZCode, `initialize` answers an unknown version with version 1.",
    source: spec("initialization"),
    scenarios: ["acp.no-zcode"],
    judge: eachReply("initialize", ({ result, reply }) => same(1, result?.protocolVersion, reply)),
  },
  {
    id: "initialize.auth-method",
    tier: "should",
    sentence: "It offers a way to sign in that needs no terminal, as the ACP registry asks.",
    source: TCK,
    scenarios: ["acp.no-zcode"],
    judge: eachReply("initialize", ({ result, reply }) => {
      const types = (result?.authMethods ?? []).map(({ type = "agent" }: Json) => type);
      return holds(types.includes("agent") && !types.includes("terminal"), "an `agent` method", types, reply);
    }),
  },
  {
    id: "setup.no-zcode",
    tier: "should",
    sentence: "Without ZCode the client gets an error that names `ZCODE_BIN`.",
    scenarios: ["acp.no-zcode"],
    judge: onRefusal(({ error, reply }) => [mentions("ZCODE_BIN", error, reply)]),
  },
  {
    id: "setup.no-provider",
    sentence: "Without a provider the client gets auth-required, and is told to set a key.",
    scenarios: ["acp.no-provider"],
    judge: onRefusal(({ error, reply }) => [
      same(-32000, error.code, reply),
      holds(/api.?key/i.test(JSON.stringify(error)), "a fix that names the API key", error, reply),
    ]),
  },
  {
    id: "provider.environment",
    sentence: "The three provider variables beat the saved provider, and the model's id stays as written.",
    scenarios: ["acp.env-provider"],
    judge: runsOn(ENV_PROVIDER.ZCODE_MODEL),
  },
  {
    id: "provider.saved",
    sentence:
      "The app's saved provider is used; one with no key is passed over, and an empty variable is unset.",
    scenarios: ["acp.saved-provider"],
    judge: runsOn(SAVED_MODEL),
  },
  {
    id: "provider.stale-url",
    sentence: "A `ZCODE_BASE_URL` left from another saved provider is dropped with a warning.",
    scenarios: ["acp.saved-provider"],
    judge: (transcript) =>
      servers(transcript).flatMap(({ env }) => [
        holds(env?.ZCODE_BASE_URL !== STALE_URL, "the enabled provider's URL", env?.ZCODE_BASE_URL),
        mentions("ZCODE_BASE_URL", transcript.launches[0]?.stderr),
      ]),
  },
  {
    id: "provider.files",
    sentence:
      "Where providers come from files, ZCode gets both, no model URL, and no key that others can read.",
    scenarios: ["acp.env-provider"],
    judge: (transcript) =>
      servers(transcript).flatMap(({ env = {} }) => {
        const isPrivate = same([], transcript.notes.readableByOthers ?? []);
        if (!transcript.methods.includes("provider/updateAccountConfig")) return isPrivate;
        const hasBoth = env.ZCODE_BUILTIN_PROVIDER_CONFIG_FILE && env.ZCODE_PERSONAL_PROVIDER_CONFIG_FILE;
        return [
          isPrivate,
          holds(hasBoth, "both provider file variables", Object.keys(env)),
          holds(!env.ZCODE_BASE_URL, "no ZCODE_BASE_URL, which redirects platform calls", env.ZCODE_BASE_URL),
        ];
      }),
  },
]);
