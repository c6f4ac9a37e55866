import { DEFAULT_USAGE } from "../../script/responses.ts";
import { startRequest } from "./requests.ts";
import type { Turn } from "./running-turn.ts";

const TITLE_LENGTH = 60;

export function titleFromPrompt({ session, input }: Turn): void {
  const letters = [...input.text.slice(0, 1000).replace(/\s+/g, " ").trim()];
  session.state.title =
    letters.length > TITLE_LENGTH ? `${letters.slice(0, TITLE_LENGTH - 3).join("")}...` : letters.join("");
  session.report({ type: "titled", previousTitle: "" });
}

/** The request for a better title. No script answers it, so the title keeps its words. */
export function generateTitle(turn: Turn): void {
  const { session } = turn;
  const { runtime, host, state } = session;
  const isWanted = runtime.client && !session.task && runtime.setupOf(session)?.generatesTitle;
  if (!isWanted || !host.has("generates-titles") || state.titleSource || !turn.response) return;
  const request = startRequest(turn, { source: "session_title", toolCount: 0 });
  const response = { text: state.title, finish: "stop", toolCallCount: 0, usage: DEFAULT_USAGE } as const;
  session.report({ type: "responded", turn, request, response });
  state.titleSource = "generated";
  session.save();
  session.report({ type: "titled", previousTitle: state.title });
}
