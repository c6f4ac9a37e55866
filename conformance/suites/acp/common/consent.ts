// Holds each approval and answer that ZCode got against what the user saw and gave.

import { typedText } from "../../../harness/drivers/acp-profiles.ts";
import { holds, type Verdict } from "../../../model/check.ts";
import { exchanges, sent } from "../../../model/query.ts";
import type { Frame, Json, Transcript } from "../../../model/transcript.ts";
import { type Dialog, dialogsOf, stringsIn } from "./screen.ts";

/** The inputs that say what a tool acts on. For a tool with none of them, all its input does. */
const SUBJECTS = ["command", "plan", "url", "pattern", "query", "skill"];

/** The lines that the user must see to judge a call. */
function linesToSee(input: Json = {}): string[] {
  if (typeof input.file_path === "string") return input.file_path.split(/[\\/]/).slice(-1);
  const subject = SUBJECTS.find((key) => key in input);
  return stringsIn(subject ? input[subject] : input).flatMap((text) => text.split("\n"));
}

function approval({ input }: Json, reply: Frame, dialogs: Dialog[]): Verdict {
  const lines = linesToSee(input);
  const isLasting = reply.message.result.permissionUpdates?.length > 0;
  const isGiven = dialogs.some(({ profile, picked, filled, shown }) => {
    if (profile.approvesAll) return !isLasting;
    const isYes = isLasting ? picked?.kind === "allow_always" : /^allow_/.test(picked?.kind);
    return (isYes || filled.length > 0) && lines.every((line) => shown.includes(line));
  });
  return holds(isGiven, `a yes from a user who saw: ${lines.join(" ")}`, reply.message.result, reply);
}

/** To approve all is not to choose an answer. An answer may also be typed, as its text or its number. */
function answers({ questions = [] }: Json, reply: Frame, dialogs: Dialog[], typed: string[]): Verdict[] {
  const chosen = dialogs.flatMap(({ profile, picked, filled }) =>
    picked && !profile.hidesOptionNames ? picked.name : filled,
  );
  const numbered = questions.flatMap(({ options = [] }: Json) =>
    typed.flatMap((text) => options[Number(text) - 1]?.label ?? []),
  );
  const given: string[] = [...chosen, ...typed, ...numbered];
  return stringsIn(reply.message.result.content)
    .flatMap((answer) => answer.split(", "))
    .map((answer) =>
      holds(
        given.some((text) => text.includes(answer)),
        "an answer that the user chose",
        answer,
        reply,
      ),
    );
}

export function seenAndGiven(transcript: Transcript): Verdict[] {
  const place = (frame: Frame): number => transcript.frames.indexOf(frame);
  const requests = exchanges(transcript, "zcode", "bridge").filter(({ request }) =>
    request.message.method?.startsWith("interaction/"),
  );
  const allDialogs = requests.length > 0 ? dialogsOf(transcript) : [];
  return requests.flatMap(({ request, reply }) => {
    const { decision, action, content } = reply?.message.result ?? {};
    if (!reply || !(/^(allow|modify)$/.test(decision) || action === "accept")) return [];
    const { params } = request.message;
    // ZCode repeats a request, and the user may have answered an earlier copy.
    const first = requests.find((other) => other.request.message.params.requestId === params.requestId);
    const isMeanwhile = (frame: Frame): boolean =>
      place(first?.request ?? request) < place(frame) && place(frame) < place(reply);
    const dialogs = allDialogs.filter((dialog) => isMeanwhile(dialog.reply));
    if (decision) return approval(params, reply, dialogs);
    if (params.schema?.interaction === "plan_approval")
      return stringsIn(content).includes("approve") ? approval(params, reply, dialogs) : [];
    const typed = sent(transcript, "client", "bridge", "session/prompt")
      .filter(isMeanwhile)
      .map(({ message }) => typedText(message.params.prompt));
    return answers(params, reply, dialogs, typed);
  });
}
