// Finds the track of a recording that answers a live request, if there is one.

import { chooseTurn, groupOf } from "../script/responses.ts";
import type { Script, ScriptedTurn } from "../script/script.ts";
import { Bindings } from "../traffic/bindings.ts";
import {
  type Frame,
  frameOf,
  isObject,
  METHOD_NOT_FOUND,
  type Params,
  promptOf,
  type Traffic,
} from "../traffic/frames.ts";
import { scriptedTurns } from "../traffic/scripting.ts";
import type { ExchangeTrack, Track, Tracks, Turn } from "../traffic/tracks.ts";
import type { PlayedSession } from "./played-session.ts";

export interface Match<Found extends Track> {
  track: Found;
  /** What the names and paths of the recorded request have become. */
  bindings: Bindings;
  /** The live request has the same params. If not, the fake says whether ZCode would take them. */
  isExact: boolean;
}

/** Compares the params that both requests have. Sessions are compared apart. */
function compare<Found extends Track>(track: Found, sent: Traffic, live: Traffic): Match<Found> | undefined {
  const bindings = new Bindings();
  const [recorded, actual] = [frameOf(sent).params, frameOf(live).params];
  if (!isObject(recorded) || !isObject(actual)) {
    const withoutId = (traffic: Traffic): Traffic => (isObject(traffic) ? { ...traffic, id: 0 } : traffic);
    const isExact = bindings.match(withoutId(sent), withoutId(live));
    return isExact ? { track, bindings, isExact } : undefined;
  }
  const keys = Object.keys({ ...recorded, ...actual });
  const shared = keys.filter((key) => key in recorded && key in actual);
  const pick = (params: Params): Params =>
    Object.fromEntries(shared.filter((key) => key !== "sessionId").map((key) => [key, params[key]]));
  const agrees = bindings.match(pick(recorded), pick(actual));
  return agrees ? { track, bindings, isExact: shared.length === keys.length } : undefined;
}

export class TrackFinder {
  /** The recorded turns as the scripted model makes them, among the turns of the user's own script. */
  readonly script: Script;
  /** The recorded turn behind each turn of the script. */
  readonly #sources: Map<ScriptedTurn, Turn>;
  readonly #plays = new Map<string | undefined, number>();
  readonly #exchanges = new Map<unknown, Set<ExchangeTrack>>();
  #promptCount = 0;

  constructor({ turns, exchanges, workspaces }: Tracks, own: Script | undefined) {
    const prompted = turns.filter(({ request }) => request);
    this.#sources = scriptedTurns({ turns: prompted, workspaces }, ({ summary }) => summary.prompt ?? "");
    const recorded = [...this.#sources.keys()];
    const others = own?.turns.filter(({ when }) => !recorded.some((turn) => turn.when === when)) ?? [];
    const longer = others.filter(({ when }) => recorded.some((turn) => when?.includes(turn.when ?? "")));
    const rest = others.filter((turn) => !longer.includes(turn));
    this.script = { formatVersion: 1, turns: [...longer, ...recorded, ...rest] };
    for (const track of exchanges) {
      const { method } = track.request;
      this.#exchanges.set(method, (this.#exchanges.get(method) ?? new Set()).add(track));
    }
  }

  /** Turns that v4 frames alone show are left to the fake, whose v4 frames are always its own. */
  turnFor(live: Frame): Match<Turn> | undefined {
    const prompt = promptOf(live);
    if (prompt === undefined) return undefined;
    const group = groupOf(this.script, prompt);
    const scripted = this.script.turns[chooseTurn(this.script, group, this.#plays.get(group) ?? 0) ?? -1];
    const track = scripted && this.#sources.get(scripted);
    if (!track?.request || track.summary.source === "rows") return undefined;
    const bindings = new Bindings();
    const nameIn = ({ params }: Frame): Params => ({ inputId: params?.inputId ?? params?.commandId });
    bindings.match(nameIn(track.request), nameIn(live));
    return { track, bindings, isExact: compare(track, track.request, live)?.isExact === true };
  }

  /** Counts a prompt that began a turn, whoever played it. */
  count(prompt: string): void {
    const group = groupOf(this.script, prompt);
    this.#plays.set(group, (this.#plays.get(group) ?? 0) + 1);
    this.#promptCount++;
  }

  /** A reply is taken once, and only in the state that it was recorded in. An error may be had again. */
  exchangeFor(traffic: Traffic, session: PlayedSession | undefined): Match<ExchangeTrack> | undefined {
    const live = frameOf(traffic);
    const tracks = this.#exchanges.get(live.method) ?? new Set();
    for (const track of tracks) {
      const { reply, sessionId, after, promptsBefore } = track;
      if (reply.error?.code === METHOD_NOT_FOUND) return { track, bindings: new Bindings(), isExact: true };
      const isSameState =
        live.method === "session/create" ||
        (session
          ? (session.recordedId ?? session.id) === sessionId && session.after === after
          : sessionId === undefined && (reply.error || promptsBefore === this.#promptCount));
      const match = isSameState ? compare(track, track.sent, traffic) : undefined;
      if (match && (reply.error ? match.isExact : !live.method?.startsWith("v4/"))) return match;
    }
    return undefined;
  }

  use(track: ExchangeTrack): void {
    if (!track.reply.error) this.#exchanges.get(track.request.method)?.delete(track);
  }
}
