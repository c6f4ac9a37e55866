import { type Defect, drop, edit, repeat, rewrite } from "../model/defect.ts";
import { exchanges } from "../model/query.ts";
import { EXTENSIONS, namesOf } from "../scenarios/acp/extensions.ts";
import { SURVIVABLE } from "../scenarios/acp/faults.ts";
import { AFTER_PAUSE, INTERRUPTIONS } from "../scenarios/acp/long-turns.ts";
import { STALE_URL } from "../scenarios/acp/startup.ts";
import {
  answer,
  asksIn,
  giveZCode,
  inScenario,
  laterReports,
  move,
  REFUSAL,
  SHOWN,
  update,
  without,
  wrote,
} from "./acp-damages.ts";
import { FEATURE_DEFECTS } from "./acp-features.ts";
import { commonDefects } from "./common.ts";

const ANY_MODEL = /"modelId":"[^"]*"/g;

export const ACP_DEFECTS: Defect[] = [
  ...commonDefects("acp.conversation"),
  ...FEATURE_DEFECTS,
  ...inScenario("acp.no-zcode", {
    "echoes the client's version": rewrite([SHOWN], '"protocolVersion":1', '"protocolVersion":65535'),
    "offers no way to sign in": edit([SHOWN, "authMethods"], ({ result }) => result.authMethods.splice(0)),
    "hides that ZCode is missing": answer(['"session/new"'], REFUSAL),
    "takes an unknown method for a failure": answer(["no/such_method"], REFUSAL),
    "ignores a broken line": drop(SHOWN, "-32700"),
  }),
  ...inScenario("acp.no-provider", {
    "takes a missing key for a failure": rewrite([SHOWN], "-32000", "-32603"),
  }),
  ...inScenario("acp.env-provider", {
    "lowers the case of the model's id": rewrite(["zcode>bridge"], "Env-Model", "env-model"),
    "redirects platform calls to the model": giveZCode({ ZCODE_BASE_URL: "https://env.invalid" }),
  }),
  ...inScenario("acp.saved-provider", {
    "takes the provider with no key": answer(['"session/prompt"'], REFUSAL),
    "keeps the old plan's URL": giveZCode({ ZCODE_BASE_URL: STALE_URL }),
  }),
  ...inScenario("acp.conversation", {
    "invents a stop reason": rewrite([SHOWN], "end_turn", "finished"),
    "adds a field of its own": edit([SHOWN, "stopReason"], ({ result }) =>
      Object.assign(result, { cost: 1 }),
    ),
    "sends notices unasked": rewrite([SHOWN], "usage_update", "notice"),
    "passes on ZCode's error code": answer(["no-such-session"], {
      error: { code: -32004, message: "Not found" },
    }),
    "leaves a recording": (transcript) => {
      transcript.replayed = true;
      for (const launch of transcript.launches) launch.stderr += "The client left the recording at line 3.";
    },
    "splits a character": rewrite([SHOWN, "agent_message_chunk"], "世", "\ufffd"),
    "drops a delta that equals the last": rewrite([SHOWN, "agent_message_chunk"], "again", ""),
    "repeats its thoughts": repeat(SHOWN, "agent_thought_chunk"),
    "replies before the last text": move([SHOWN, "Still here."], "end"),
    "sends text to another session": edit([SHOWN, "Still here."], ({ params }) =>
      Object.assign(params, { sessionId: "other" }),
    ),
    "announces a tool call twice": repeat(SHOWN, '"tool_call"'),
    "hides how long to wait": rewrite([SHOWN], "retryAfterSeconds", "wait"),
    "leaves tool calls running": rewrite([SHOWN, "toolCallId"], '"completed"', '"in_progress"'),
    "shows a failed tool as completed": rewrite([SHOWN, "toolCallId"], '"failed"', '"completed"'),
    "calls every tool `other`": rewrite([SHOWN], '"kind":"read"', '"kind":"other"'),
    "loses a tool's input": without("rawInput"),
    "gives relative paths": rewrite([SHOWN], /"path":"[^"]*workspace./g, '"path":"'),
    "expands $& in a diff": rewrite([SHOWN, '"diff"'], "$& two", "第二行 two"),
    "drops links": rewrite(["bridge>zcode"], "ticket/42", ""),
    "drops embedded text": rewrite(["bridge>zcode"], "an unsaved buffer", ""),
    "drops images": edit(["bridge>zcode", "attachments"], ({ params }) => delete params.attachments),
    "drops audio in silence": (transcript) => {
      answer(['"audio"'], { result: { stopReason: "end_turn" } })(transcript);
      drop("bridge>zcode", "audio")(transcript);
    },
    "fails inside on an empty prompt": answer(['"prompt":[]'], REFUSAL),
    "drops MCP servers": edit(["bridge>zcode", "notes-server"], ({ params }) => delete params.mcpServers),
    "loses a todo's status": rewrite([SHOWN, '"entries"'], "in_progress", "pending"),
    "sums tokens in the context meter": update("usage_update", (each) =>
      Object.assign(each, { used: 270_450 }),
    ),
    "reports no usage": edit([SHOWN, "stopReason"], ({ result }) => delete result.usage),
    "sends commands before the session's id": move([SHOWN, "available_commands_update"], "start"),
    "sends no title": drop(SHOWN, "session_info_update"),
    "shows a failed turn as a success": answer(["Spend the quota"], { result: { stopReason: "end_turn" } }),
    "hides the provider's reason": answer(["Use a bad key"], REFUSAL),
    "retries a failed prompt": (transcript) => {
      const send = exchanges(transcript, "bridge", "zcode", "session/send").find(
        ({ request, reply }) => request.message.params.content === "Spend the quota" && reply?.message.result,
      );
      if (send?.reply)
        transcript.frames.splice(
          transcript.frames.indexOf(send.reply) + 1,
          0,
          { ...send.request },
          { ...send.reply },
        );
    },
    "trips on the last turn's lock": answer(["Answer at once"], REFUSAL),
    "loses the session after a failure": answer(["Carry on"], REFUSAL),
    "takes a path for a command": answer(["/var/app.log"], REFUSAL),
    "adds ZCode's stock line to a cause": rewrite(
      [SHOWN, '"error"'],
      "Usage limit",
      "Turn execution failed: Usage limit",
    ),
  }),
  ...inScenario("acp.permissions", {
    "allows what the user rejected": rewrite(["bridge>zcode"], '"deny"', '"allow"'),
    "asks again for each repeat": repeat(SHOWN, "session/request_permission"),
    "asks before it announces": drop(SHOWN, '"session/update"', "toolCallId"),
    "shows a call as running before the answer": rewrite(
      [SHOWN, '"tool_call"'],
      '"pending"',
      '"in_progress"',
    ),
    "takes any answer for a yes": wrote("garbled.txt"),
    "picks the first answer for the user": rewrite(["bridge>zcode"], "SQLite", "Postgres"),
    "approves a plan with a bare accept": edit(
      ["bridge>zcode", '"approve"'],
      ({ result }) => delete result.content,
    ),
  }),
  ...inScenario("acp.side-by-side", {
    "holds text until the turn ends": move([SHOWN, "First session."], "end"),
    "drops requests during a turn": drop(SHOWN, "stopReason"),
    "answers a cancel with an error": answer(["Work until"], REFUSAL),
    "lets the cancelled turn run on": rewrite([SHOWN], "After the cancel.", "Too late."),
    "loses a prompt as steering": drop(SHOWN, "Next."),
  }),
  ...inScenario("acp.history", {
    "lists times in seconds": rewrite(
      [SHOWN, '"sessions"'],
      /"updatedAt":"[^"]*"/g,
      '"updatedAt":"1970-01-21T00:00:00Z"',
    ),
    "replays no prompts": drop(SHOWN, "user_message_chunk"),
    "cannot prompt after a resume": answer(["Go on after resuming"], REFUSAL),
    "forgets the model on a resume": laterReports('"session/resume"', ANY_MODEL, '"modelId":"default"'),
    "reverts files on a fork": ({ files }) => void delete files["story.txt"],
  }),
  ...inScenario("acp.settings", {
    "never asks": drop(SHOWN, "session/request_permission"),
    "has no forms": rewrite([SHOWN], "elicitation/create", "session/request_permission"),
    "stays in its mode": asksIn("Write in yolo"),
    "takes any mode": answer(["no-such-mode"], { result: {} }),
    "keeps showing plan mode": drop(SHOWN, "current_mode_update"),
    "cannot set options": answer(["session/set_config_option"], REFUSAL),
    "acknowledges a model and keeps the old": laterReports(
      "session/set_model",
      ANY_MODEL,
      '"modelId":"default"',
    ),
    "shows an overwritten file as new": update('"diff"', ({ content }) => delete content[0].oldText),
    "announces no commands": drop(SHOWN, "available_commands_update"),
  }),
  ...inScenario("acp.faults", {
    ...Object.fromEntries(
      Object.entries(SURVIVABLE).map(([name, what]) => [
        `gives up on ${what}`,
        answer([`Survive ${name}`], REFUSAL),
      ]),
    ),
    "says yes to an unknown request": rewrite(
      ["bridge>zcode"],
      /"error":\{"code":-32601/g,
      '"result":{"code":0',
    ),
    "cannot wake a session": answer(["Wake up"], REFUSAL),
    "hides a turn of ZCode's own": drop(SHOWN, "The background task is done."),
    "hides a command's error": rewrite([SHOWN], "lint: 3 problems", ""),
    "shows output only at the end": drop(SHOWN, "1 passed"),
    "ignores the default mode": asksIn("Run the tests"),
    "replies before the goal's lock is free": answer(["Answer after the goal"], REFUSAL),
  }),
  ...inScenario("acp.silences", {
    ...Object.fromEntries(
      Object.entries(INTERRUPTIONS).map(([name, { description }]) => [
        `ends the turn at ${description}`,
        answer([`Outlast ${name}`], REFUSAL),
      ]),
    ),
    "stops streaming after a pause": drop(SHOWN, AFTER_PAUSE),
  }),
  ...inScenario("acp.troubles", {
    "joins discarded text to the answer": drop(SHOWN, '"notice":"discarded"'),
    "hides retries": drop(SHOWN, '"notice":"retry"'),
    "hides the failure of a turn of ZCode's own": drop(SHOWN, '"notice":"failure"'),
    "shows a failed goal as a success": answer(["Fail the goal"], { result: { stopReason: "end_turn" } }),
    "hides an exit code": rewrite([SHOWN, "toolCallId"], /\b42\b/g, "0"),
    "gives up on a refused connection": rewrite([SHOWN, "ECONNREFUSED"], "transient", "unknown"),
    "takes milliseconds for seconds": rewrite([SHOWN], "0.644", "644"),
    "keeps the meter full after a compaction": drop(SHOWN, '"used":9000'),
  }),
  ...inScenario("acp.subagents", {
    "denies a sub-agent when its parent ends": ({ files }) => void delete files["delegated.txt"],
    "lets a cancelled turn's sub-agent work on": wrote("unwanted.txt"),
    "lists a sub-agent's session": edit([SHOWN, '"sessions"'], ({ result }) =>
      result.sessions.push({ ...result.sessions[0], sessionId: "child" }),
    ),
  }),
  ...inScenario("acp.reopening", {
    "loses a session in a restart": answer(['"session/load"'], {
      error: { code: -32002, message: "Not found" },
    }),
    "changes the model in silence": drop(SHOWN, '"notice":"model-changed"'),
    "rests plan mode on yolo": (transcript) => {
      drop(SHOWN, "session/request_permission")(transcript);
      rewrite([SHOWN, "toolCallId"], '"failed"', '"completed"')(transcript);
    },
    "shows a mode that ZCode is not in": rewrite(
      [SHOWN, '"modes"'],
      /"currentModeId":"\w+"/g,
      '"currentModeId":"yolo"',
    ),
  }),
  ...inScenario("acp.crash", {
    "says nothing of a crash": answer(["Crash now"], REFUSAL),
    "forgets the mode after a crash": asksIn("Write after the crash"),
  }),
  ...inScenario("acp.stall", {
    "waits for ever": drop(SHOWN, '"error"'),
    "limits a turn's length": answer(["Keep moving"], { result: { stopReason: "max_turn_requests" } }),
  }),
  ...inScenario("acp.stubborn", {
    "trusts a stop that is ignored": answer(["Answer after the cancel"], REFUSAL),
  }),
  ...inScenario(
    "acp.extensions",
    {
      ...Object.fromEntries(
        EXTENSIONS.map(({ method }) => [
          `only pretends to call ${method}`,
          drop("bridge>zcode", `"${method}"`),
        ]),
      ),
      "knows only bare names": answer(['"_zcode/'], { error: { code: -32601, message: "Method not found" } }),
      "replies before compaction ends": answer(["Answer after compacting"], REFUSAL),
      "sends on a call with no parameter": rewrite([SHOWN], "-32602", "-32603"),
    },
    "0.15.2",
  ),
  ...inScenario("acp.extensions", {
    "hides that a method is missing": answer([namesOf("prompt/enhance")[0] ?? ""], REFUSAL),
    "rewinds nothing by v4": wrote("rewound.txt"),
    "advertises no extension": rewrite([SHOWN, "agentCapabilities"], "_zcode/", ""),
  }),
];
