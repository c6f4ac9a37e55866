// Explains the text that ZCode sends outside a prompt's turn: after background work, for a goal, or for late
// steering. Each such text must have a cause, be shown once, and never be inside an answer.

import { chooseTurn, groupOf, PLAIN_REPLY, type Step } from "../../../../fake-zcode/index.ts";
import { CLIENT_PROFILES, profileOn } from "../../../harness/drivers/acp-profiles.ts";
import type { Frame, Transcript } from "../../../model/transcript.ts";
import { followUpsOf, type SpeechType, spoken } from "./scripted.ts";
import { readTurns, type Turn, textOf } from "./turns.ts";

export const CHUNK_KINDS: Record<SpeechType, string> = {
  text: "agent_message_chunk",
  reasoning: "agent_thought_chunk",
};

/** The texts that a session may still be shown without a prompt. */
class ExpectedTexts {
  readonly texts: string[] = [];
  /** The rest of the text that is partly shown. */
  #rest = "";

  /** Removes expected texts from the start of `shown`, and returns the remainder. Never removes `own`. */
  take(shown: string, own = ""): string {
    if (shown === "" || shown === own) return shown;
    const fits = (text: string): boolean => text !== "" && (shown.startsWith(text) || text.startsWith(shown));
    const index = this.texts.findIndex(fits);
    if (!fits(this.#rest)) {
      if (index < 0) return shown;
      [this.#rest = ""] = this.texts.splice(index, 1);
    }
    const taken = Math.min(this.#rest.length, shown.length);
    this.#rest = this.#rest.slice(taken);
    return this.take(shown.slice(taken), own);
  }

  /** The same from the end of `shown`, for a prompt that stayed open for background work. */
  takeLast(shown: string): string {
    const index = this.texts.findIndex((text) => text !== "" && shown.endsWith(text));
    if (index < 0) return shown;
    const [text = ""] = this.texts.splice(index, 1);
    return this.takeLast(shown.slice(0, -text.length));
  }
}

/** The turns that ZCode may start by itself because of this client request. */
function causedBy(
  { message: { method = "", params } }: Frame,
  { script }: Transcript,
  turn?: Turn,
): Step[][] {
  if (turn) return followUpsOf(turn.steps ?? []);
  const input = {
    goal: params?.objective,
    steer: params?.content,
    steering: params?.prompt?.[0]?.text,
  }[/session\/(\w+)$/.exec(method)?.[1] ?? ""];
  if (typeof input !== "string") return [];
  return [script.turns[chooseTurn(script, groupOf(script, input), 0) ?? -1]?.steps ?? PLAIN_REPLY];
}

interface Attribution {
  /** Each turn's text, without the text of any turn that ZCode started and the prompt waited for. */
  answers: Map<Turn, string>;
  /** Chunks outside any turn that have no known cause. */
  unexplained: Frame[];
}

export function attributeText(transcript: Transcript, type: SpeechType): Attribution {
  const { turns, strays } = readTurns(transcript);
  const attribution: Attribution = { answers: new Map(), unexplained: [] };
  const sessions = new Map<string, ExpectedTexts>();
  const dueIn = (sessionId: string): ExpectedTexts => {
    const due = sessions.get(sessionId) ?? new ExpectedTexts();
    sessions.set(sessionId, due);
    return due;
  };
  const isStray = new Set(strays);
  for (const frame of transcript.frames) {
    const due = dueIn(frame.message.params?.sessionId);
    const begun = turns.find(({ request }) => request === frame);
    const ended = turns.find(({ reply }) => reply === frame);
    if (frame.from === "client") {
      due.texts.push(...causedBy(frame, transcript, begun).map((steps) => spoken(steps, type)));
    } else if (ended) {
      const shown = textOf(ended.updates, CHUNK_KINDS[type]);
      const own = spoken(ended.steps ?? PLAIN_REPLY, type);
      const others = dueIn(ended.sessionId);
      const rest = own.startsWith(shown) ? shown : others.take(shown, own);
      // A bridge cannot tell whether another client listens between prompts, so it may keep one open.
      const mayStayOpen = profileOn(transcript, frame.link) !== CLIENT_PROFILES.zed;
      attribution.answers.set(ended, mayStayOpen && !own.startsWith(rest) ? others.takeLast(rest) : rest);
    } else if (isStray.has(frame) && due.take(textOf([frame], CHUNK_KINDS[type])) !== "") {
      attribution.unexplained.push(frame);
    }
  }
  return attribution;
}
