// Building blocks for the judges of ACP checks.

import type { Step } from "../../../../fake-zcode/index.ts";
import { fail, holds, type Judge, same, unsupported, type Verdict } from "../../../model/check.ts";
import { type Exchange, exchanges, sent } from "../../../model/query.ts";
import type { Frame, Json, Transcript } from "../../../model/transcript.ts";
import { isShowing, passagesOf, spoken } from "./scripted.ts";
import { ofKind, outcomeOf, readTurns, type Turn, textOf, updateOf } from "./turns.ts";

type Verdicts = ReturnType<Judge>;
export type ScriptedTurn = Turn & { steps: Step[] };

export const spec = (page: string): string => `https://agentclientprotocol.com/protocol/${page}`;
export const TCK = "agentclientprotocol/acp-tck";

/** Judges each turn that the script answers, or only those whose prompt contains `when`. */
export function eachTurn(judge: (turn: ScriptedTurn, transcript: Transcript) => Verdicts, when = ""): Judge {
  return (transcript) =>
    readTurns(transcript)
      .turns.filter((turn): turn is ScriptedTurn => turn.steps !== undefined && turn.prompt.includes(when))
      .flatMap((turn) => judge(turn, transcript));
}

/** As `eachTurn`, but only for turns that were answered. What an open turn lacks may only be late. */
export function eachEndedTurn(judge: Parameters<typeof eachTurn>[0], when = ""): Judge {
  return eachTurn((turn, transcript) => (turn.reply ? judge(turn, transcript) : []), when);
}

export function offeredCommands(transcript: Transcript): string[] {
  const list = ofKind(sent(transcript, "bridge", "client"), "available_commands_update")[0];
  return list ? updateOf(list).availableCommands.map(({ name }: Json) => name) : [];
}

/** Judges each answered turn with exactly this prompt, on a bridge that offers its command. */
export function eachCommand(prompt: string, judge: (turn: Turn, transcript: Transcript) => Verdicts): Judge {
  return (transcript) => {
    const [command = ""] = prompt.split(" ");
    if (!offeredCommands(transcript).includes(command.slice(1)))
      return unsupported(`the bridge does not offer ${command}`);
    return readTurns(transcript)
      .turns.filter((turn) => turn.prompt === prompt && turn.reply)
      .flatMap((turn) => judge(turn, transcript));
  };
}

/** If the build lacks the method, the command must say so in one sentence and ask nothing. */
export function saysLacking(turn: Turn, method: string): Verdict {
  const said = textOf(turn.updates);
  return outcomeOf(turn) === "end_turn" &&
    turn.asks.length === 0 &&
    /^[^.\n]*(cannot|not)[^.\n]*\.$/.test(said)
    ? unsupported(`this build has no ${method}`)
    : fail("one sentence on what this build lacks", turn.reply?.message.error ?? said, turn.reply);
}

export type Answered = Required<Exchange> & { params: Json; result?: Json; error?: Json };

/** The client's requests of one method that got a reply. */
export function answered(transcript: Transcript, method?: string): Answered[] {
  return exchanges(transcript, "client", "bridge", method).flatMap(({ request, reply }) =>
    reply
      ? {
          request,
          reply,
          params: request.message.params,
          result: reply.message.result,
          error: reply.message.error,
        }
      : [],
  );
}

export function eachReply(
  method: string | undefined,
  judge: (call: Answered, transcript: Transcript) => Verdicts,
): Judge {
  return (transcript) => answered(transcript, method).flatMap((call) => judge(call, transcript));
}

/** Judges only a bridge that advertises the capability at this path of `agentCapabilities`. */
export function ifOffered(path: string, judge: Judge): Judge {
  return (transcript) => {
    const [handshake] = answered(transcript, "initialize");
    if (!handshake) return [];
    const offered = path.split(".").reduce((value, key) => value?.[key], handshake.result?.agentCapabilities);
    return offered ? judge(transcript) : unsupported(`the bridge does not advertise ${path}`);
  };
}

/** Judges only a build that pushes events. On any other, a bridge learns nothing between turns. */
export function ifPushed(judge: Judge): Judge {
  return (transcript) =>
    transcript.methods.includes("session/subscribe")
      ? judge(transcript)
      : unsupported("this build pushes no events");
}

/** The updates that one session was sent, in and outside its turns. */
export function updatesOf(transcript: Transcript, sessionId: string): Frame[] {
  return sent(transcript, "bridge", "client", "session/update").filter(
    ({ message }) => message.params?.sessionId === sessionId,
  );
}

/** The turn ended normally, with all the model's text and no other. */
export function succeeds(turn: ScriptedTurn): Verdict[] {
  const frame = turn.reply ?? turn.request;
  const text = textOf(turn.updates);
  return [
    same("end_turn", turn.reply?.message.error ?? outcomeOf(turn), frame),
    holds(isShowing(passagesOf(turn.steps), text, true), spoken(turn.steps), text, frame),
  ];
}

export const allUpdates = (transcript: Transcript): Frame[] =>
  sent(transcript, "bridge", "client", "session/update");
