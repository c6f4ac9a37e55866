import type { ProviderErrorStep } from "../../../fake-zcode/script/script.ts";
import { fail, holds, mentions, same, unsupported, type Verdict } from "../../model/check.ts";
import { exchanges } from "../../model/query.ts";
import type { Frame, Json, Transcript } from "../../model/transcript.ts";
import { STALL_SECONDS, SURVIVABLE } from "../../scenarios/acp/faults.ts";
import { BRIDGE_CONTRACT } from "../common.ts";
import { checksOf, eachTurn, type Judge, type ScriptedTurn, succeeds } from "./parts.ts";
import { isFatal } from "./scripted.ts";
import { outcomeOf, readTurns } from "./turns.ts";
import { promptsDuring, settingsBefore, zcodeSaid } from "./zcode-side.ts";

/** The start of the provider's words, which is short of any key that they quote. */
export const gist = ({ message }: ProviderErrorStep): string => message.slice(0, 12);

/** A bridge can pass on only the cause that ZCode gave it, and snapshots give none. */
export function eachProviderError(
  judge: (
    step: ProviderErrorStep,
    error: Json,
    turn: ScriptedTurn,
    transcript: Transcript,
  ) => Verdict | Verdict[],
  when = "",
): Judge {
  return eachTurn((turn, transcript) => {
    const step = turn.steps.find(isFatal);
    const error = turn.reply?.message.error;
    if (step?.type !== "error" || !turn.reply || turn.interrupted || turn.refusable) return [];
    if (!error) return fail("an error", turn.reply.message.result, turn.reply);
    return zcodeSaid(transcript, gist(step))
      ? judge(step, error, turn, transcript)
      : unsupported("this build gives no cause");
  }, when);
}

export const PROVIDER_ERRORS = checksOf("Provider errors", BRIDGE_CONTRACT, [
  {
    id: "failure.never-success",
    sentence: "A turn that fails is never answered as `end_turn`.",
    judge: eachTurn((turn) => {
      if (!turn.steps.some(isFatal) || !turn.reply || turn.mixed) return [];
      const allowed = turn.interrupted ? ["error", "refusal", "cancelled"] : ["error", "refusal"];
      return holds(allowed.includes(outcomeOf(turn) ?? ""), "an error", outcomeOf(turn), turn.reply);
    }),
  },
  {
    id: "failure.reason",
    sentence: "The error gives the provider's reason.",
    scenarios: ["acp.conversation", "acp.provider-failure"],
    judge: eachProviderError((step, error, { reply }) => mentions(gist(step), error, reply)),
  },
  {
    id: "failure.deepest-cause",
    sentence: "The error's message is the deepest cause that ZCode gives, without its stock lines.",
    scenarios: ["acp.conversation", "acp.troubles"],
    judge: eachProviderError((step, { message }, { reply }) => [
      mentions(gist(step), message, reply),
      holds(!message.includes("Turn execution failed"), "no stock line", message, reply),
    ]),
  },
  {
    id: "failure.transient",
    tier: "should",
    sentence: "A refused connection is a failure that may be retried.",
    scenarios: ["acp.troubles"],
    judge: eachProviderError(
      (_, { data }, { reply }) => same(["transient", true], [data?.kind, data?.retryable], reply),
      "Refuse the connection",
    ),
  },
  {
    id: "failure.wait-unit",
    tier: "should",
    sentence: "A wait that the provider gives in milliseconds is not taken for seconds.",
    scenarios: ["acp.troubles"],
    judge: eachProviderError(
      (_, { data }, { reply }) => holds(data?.retryAfterSeconds < 1, "a wait of under a second", data, reply),
      "Wait a moment",
    ),
  },
  {
    id: "failure.bad-key",
    sentence: "A rejected key is auth-required.",
    scenarios: ["acp.conversation"],
    judge: eachProviderError(({ status }, error, { reply }) =>
      same(status === 401, error.code === -32000, reply),
    ),
  },
  {
    id: "failure.data",
    tier: "should",
    sentence:
      "The error's data has the provider's code, and says that a rate limit may be retried and spent quota not.",
    scenarios: ["acp.conversation"],
    judge: eachProviderError(({ code }, { data }, { reply }) =>
      same(
        { providerCode: code, retryable: code === "1302" },
        { providerCode: data?.providerCode, retryable: data?.retryable },
        reply,
      ),
    ),
  },
  {
    id: "failure.retry-after",
    tier: "should",
    sentence: "The error's data says how long the provider asked to wait.",
    scenarios: ["acp.conversation"],
    judge: eachProviderError(({ retryAfterSeconds }, { data }, { reply }, transcript) => {
      if (retryAfterSeconds === undefined) return [];
      if (!zcodeSaid(transcript, "retryAfterMs")) return unsupported("this build does not pass it on");
      return same(retryAfterSeconds, data?.retryAfterSeconds, reply);
    }),
  },
  {
    id: "failure.not-retried",
    sentence: "The bridge does not send a failed prompt again: ZCode has already retried it.",
    scenarios: ["acp.conversation"],
    judge: eachTurn((turn, transcript) => {
      return turn.steps.some(isFatal) ? same(1, promptsDuring(transcript, turn).length, turn.reply) : [];
    }),
  },
  {
    id: "failure.session-survives",
    sentence: "After failed turns, the session answers its next prompt.",
    scenarios: ["acp.conversation"],
    judge: eachTurn(succeeds, "Carry on"),
  },
]);

const endsInError =
  (pattern: RegExp, expected: string) =>
  (turn: ScriptedTurn): Verdict => {
    const { reply, request } = turn;
    return holds(
      pattern.test(reply?.message.error?.message ?? ""),
      expected,
      reply?.message ?? "silence",
      reply ?? request,
    );
  };

export const RECOVERY = checksOf("Crash recovery", BRIDGE_CONTRACT, [
  ...Object.entries(SURVIVABLE).map(([name, description]) => ({
    id: `fault.${name}`,
    sentence: `A turn comes whole through ${description}.`,
    scenarios: ["acp.faults"],
    judge: eachTurn(succeeds, `Survive ${name}`),
  })),
  {
    id: "fault.unknown-request-refused",
    sentence: "A request of ZCode's that the bridge does not know gets -32601.",
    scenarios: ["acp.faults"],
    judge: eachTurn(({ request, reply }, transcript) => {
      const during = transcript.frames.slice(
        transcript.frames.indexOf(request),
        reply && transcript.frames.indexOf(reply),
      );
      const last = exchanges(transcript, "zcode", "bridge").findLast((exchange) =>
        during.includes(exchange.request),
      );
      return last ? same(-32601, last.reply?.message.error?.code, last.reply ?? last.request, "bridge") : [];
    }, "Survive unknown-request"),
  },
  {
    id: "fault.unloaded-session",
    sentence: "A session that ZCode has unloaded is resumed at the next prompt, with no replay.",
    scenarios: ["acp.faults"],
    judge: eachTurn(succeeds, "Wake up"),
  },
  {
    id: "crash.reported",
    sentence: "When ZCode dies in a turn, the prompt gets an error that says so.",
    scenarios: ["acp.crash"],
    judge: eachTurn(endsInError(/exit|crash|signal|kill|died/i, "an error that names the exit"), "Crash now"),
  },
  {
    id: "crash.recovers",
    sentence: "The next prompt starts ZCode again, with the session's mode and model intact.",
    scenarios: ["acp.crash"],
    judge: eachTurn((turn, transcript) => {
      if (!transcript.launches.some(({ party, exit }) => party === "zcode" && exit?.code === 1))
        return fail("a crash to recover from", "the prompt before did not reach ZCode", turn.request);
      const modelAt = (frame?: Frame): unknown =>
        settingsBefore(transcript, turn.sessionId, frame)?.model?.current?.modelId;
      return [
        ...succeeds(turn),
        holds(turn.asks.length === 0, "no question in `edit` mode", "a question", turn.asks[0]?.request),
        same(modelAt(readTurns(transcript).turns[0]?.reply), modelAt(turn.reply), turn.reply),
      ];
    }, "Write after the crash"),
  },
  {
    id: "stall.bounded",
    tier: "should",
    sentence: "A turn in which nothing moves ends with an error after `ZCODE_BRIDGE_STALL_TIMEOUT`.",
    scenarios: ["acp.stall"],
    judge: eachTurn((turn) => {
      const { request, reply } = turn;
      const waited = !reply || reply.at - request.at > STALL_SECONDS * 900;
      return [
        endsInError(/./, "an error")(turn),
        holds(waited, "no end before that time", reply?.message, reply),
      ];
    }, "Hang now"),
  },
  {
    id: "stall.not-while-moving",
    sentence: "A turn that keeps moving may run for longer than that.",
    scenarios: ["acp.stall"],
    judge: eachTurn(succeeds, "Keep moving"),
  },
]);
