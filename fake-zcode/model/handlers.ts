// A script as a model provider, so that a real ZCode can play the scenarios that the fake does.
import { randomUUID } from "node:crypto";
import { http, type RequestHandler } from "msw";
import * as z from "zod";
import type { Model, ModelEvent } from "../script/model.ts";
import { DEFAULT_USAGE } from "../script/responses.ts";
import type { ProviderErrorStep, Script } from "../script/script.ts";
import { scriptedModel } from "../script/scripted-model.ts";
import { refusal, streamed, whole } from "./answer.ts";
import { FAKE_USER_AGENT, fromWire, type MessagesRequest, SOURCE_HEADER, textOf } from "./messages.ts";
import { providerModel } from "./portable.ts";

/** What the model saw of ZCode. */
export interface Visits {
  /** Calls made for a turn, as opposed to ZCode's side calls. */
  turnCalls: number;
  tools: Set<string>;
  byFake: boolean;
}

/** One request that the model received. */
export interface ModelCall {
  /** Why ZCode called: `main_turn`, `compact` and so on. Empty for a side call of an older build. */
  source: string;
  path: string;
  /** Each key in its headers. */
  keys: string[];
  body: MessagesRequest;
}

export interface ModelWatcher {
  /** The address of the model, if ZCode calls it over HTTP. */
  url?: string;
  /** The model answers the call only after this has finished. */
  onCall?(call: ModelCall): void | Promise<void>;
}

const contentSchema = z.union([z.string(), z.array(z.looseObject({ type: z.string() }))]);
const requestSchema = z.looseObject({
  model: z.string(),
  system: contentSchema.optional(),
  messages: z.array(z.looseObject({ role: z.string(), content: contentSchema })),
  tools: z.array(z.looseObject({ name: z.string() })).optional(),
});

const SESSION_HEADER = "x-session-id";
const TURN_SOURCES = ["main_turn", "compact"];
const HOUSEKEEPING: Script = { formatVersion: 1, turns: [{ steps: [{ type: "text", text: "Scripted" }] }] };

function keysIn(headers: Headers): string[] {
  const keys = [headers.get("x-api-key"), headers.get("authorization")?.replace(/^Bearer /, "")];
  return [...new Set(keys.flatMap((key) => key || []))];
}

export function modelHandlers(script: Script, visits: Visits, watcher: ModelWatcher = {}): RequestHandler[] {
  const turnModel = providerModel(script);
  // Its own count of turns played, so that a side call never uses up the turn of a prompt.
  const sideModel = providerModel(script);
  // Whatever its retry settings, ZCode repeats a call that failed after some text. Refusing the repeat before
  // any text fails the turn as the script meant, with that text said once and the next turn unplayed.
  const refused = new Map<string, ProviderErrorStep>();

  async function* notingRefusal(call: string, events: AsyncIterable<ModelEvent>): AsyncGenerator<ModelEvent> {
    for await (const event of events) {
      if (event.type === "error") refused.set(call, event);
      // The repeat of a call that was refused for a retry must get through.
      yield event.type === "retry" ? { ...event, type: "error" } : event;
    }
  }

  function modelFor(source: string, { system }: MessagesRequest): Model {
    if (TURN_SOURCES.includes(source)) return turnModel;
    return /title|memory/i.test(source || textOf(system)) ? scriptedModel(HOUSEKEEPING) : sideModel;
  }

  return [
    http.post("*/messages/count_tokens", () => Response.json({ input_tokens: DEFAULT_USAGE.inputTokens })),
    http.post("*/messages", async ({ request }) => {
      const { data, error } = requestSchema.safeParse(await request.json().catch(() => undefined));
      if (error) return refusal({ status: 400, message: z.prettifyError(error) });
      const body = data as unknown as MessagesRequest;
      const tools = (body.tools ?? []).map(({ name }) => name);
      const messages = body.messages.flatMap(fromWire);
      // Older builds do not say why they call, but only a turn offers tools.
      const source = request.headers.get(SOURCE_HEADER) ?? (tools.length > 0 ? "main_turn" : "");
      const model = modelFor(source, body);

      if (source === "main_turn") {
        visits.turnCalls++;
        visits.byFake ||= request.headers.get("user-agent") === FAKE_USER_AGENT;
        for (const tool of tools) visits.tools.add(tool);
      }
      const path = new URL(request.url).pathname;
      await watcher.onCall?.({ source, path, keys: keysIn(request.headers), body });
      if (request.signal.aborted) return Response.error();
      const call = JSON.stringify([request.headers.get(SESSION_HEADER) ?? randomUUID(), source, messages]);
      const earlier = refused.get(call);
      if (earlier) return refusal(earlier);
      const events = notingRefusal(call, model.respond({ messages, tools, source, signal: request.signal }));
      return body.stream ? streamed(events, body.model) : whole(events, body.model);
    }),
  ];
}
