import { isAbsolute, relative, resolve, sep } from "node:path";
import { stripVTControlCharacters } from "node:util";
import type { ToolCall as AcpToolCall, ToolCallContent, ToolKind } from "@agentclientprotocol/sdk";
import { targetOf } from "../core/diffs.ts";
import { pathOf, type ToolCall } from "../core/events.ts";
import { CLIENTS } from "../messages/clients.ts";
import { DIALOGS } from "../messages/dialogs.ts";
import { count, rows, text } from "../wire/json.ts";
import { askedInChat } from "./chat-questions.ts";
import { fenced, inline, markdown, plain, prose, revealed } from "./markdown.ts";

const MAX_TITLE_SUBJECT = 120;
/** A line break, and the marks that a client may hide if it shows a title as Markdown. */
const NOT_FOR_TITLES = /[\n`*<[]/;

/** Each tool's kind, the verb of its title, and the input that names what it acts on. */
const TOOLS = new Map<string, [kind: ToolKind, verb: () => string, subject?: string]>([
  ["Read", ["read", DIALOGS.read, "file_path"]],
  ["Write", ["edit", DIALOGS.write, "file_path"]],
  ["Edit", ["edit", DIALOGS.edit, "file_path"]],
  ["Bash", ["execute", DIALOGS.run, "command"]],
  ["Grep", ["search", DIALOGS.search, "pattern"]],
  ["Glob", ["search", DIALOGS.find, "pattern"]],
  ["WebFetch", ["fetch", DIALOGS.fetch, "url"]],
  ["WebSearch", ["fetch", DIALOGS.searchWeb, "query"]],
  ["Agent", ["other", DIALOGS.delegate, "description"]],
  ["Skill", ["other", DIALOGS.useSkill, "skill"]],
  ["EnterPlanMode", ["switch_mode", DIALOGS.enterPlan]],
  ["ExitPlanMode", ["switch_mode", DIALOGS.planReady]],
]);

/** Their output is prose meant to be read as Markdown. Any other tool's is shown as it is. */
const PROSE_TOOLS = new Set(["Agent", "WebFetch", "WebSearch", "AskUserQuestion"]);

export function describeCall(call: ToolCall, cwd: string): AcpToolCall {
  const { id, name, input, status } = call;
  const path = targetOf(call);
  const line = name === "Read" ? count(input.offset) : undefined;
  return {
    toolCallId: id,
    title: revealed(title(call, cwd)),
    name,
    kind: TOOLS.get(name)?.[0] ?? "other",
    status,
    rawInput: input,
    locations: path ? [{ path, line: line && Math.floor(line) }] : [],
    content: toolContent(call),
  };
}

/** What the user must see to judge a call, and that its title and content do not show. */
export function dialogNotes(call: ToolCall, cwd: string): ToolCallContent[] {
  if (call.name === "Bash") {
    if (call.cwd === undefined) return [markdown(DIALOGS.folderUnknown())];
    return call.cwd === cwd ? [] : [markdown(DIALOGS.runsIn(inline(shortPath(call.cwd, cwd))))];
  }
  const key = TOOLS.get(call.name)?.[2];
  const subject = key && key !== "file_path" ? text(call.input[key]) : undefined;
  return subject && subject.length > MAX_TITLE_SUBJECT ? [exactly(subject)] : [];
}

/** The input that a one-line title cannot show: a script, or the arguments of a tool such as an MCP server's. */
export function unshownInput({ name, input }: ToolCall): ToolCallContent[] {
  const command = name === "Bash" ? text(input.command) : undefined;
  if (command && (NOT_FOR_TITLES.test(command) || revealed(command) !== command)) return [exactly(command)];
  if (TOOLS.has(name) || Object.keys(input).length === 0) return [];
  const lines = Object.entries(input).map(
    ([key, value]) => `${key}: ${text(value) ?? JSON.stringify(value)}`,
  );
  return [exactly(lines.join("\n"))];
}

function exactly(input: string): ToolCallContent {
  return markdown(fenced(revealed(input)));
}

/** A whole title on one line. The mark shows where a command of a script ends. */
export function oneLine(title: string): string {
  return title.trim().replace(/\r?\n/g, " ⏎ ");
}

/** Text without colour codes, which only a terminal can show. A tail of output can hold half of one. */
export function withoutEscapes(output: string): string {
  return stripVTControlCharacters(output).replaceAll("\u001b", "");
}

export function toolContent(call: ToolCall): ToolCallContent[] {
  const { name, input, status, exitCode, diff } = call;
  const output = call.output && withoutEscapes(call.output);
  // A diff on a failed call would show a change that was not made.
  if (diff && status !== "failed")
    return diff.oldText === undefined
      ? [markdown(DIALOGS.oldTextUnknown(fenced(diff.newText)))]
      : [{ type: "diff", ...diff }];
  if ((name === "Write" || name === "Edit") && isUnplaced(call) && status !== "failed")
    return [markdown(unplacedChange(call))];
  const plan = name === "ExitPlanMode" ? text(input.plan) : undefined;
  if (plan) return [...(status === "failed" && output ? [plain(output)] : []), prose(plan)].map(markdown);
  if (askedInChat(call)) return [markdown(CLIENTS.askedInChat())];
  const shown = output && (PROSE_TOOLS.has(name) ? output : fenced(output));
  const exit = exitCode && DIALOGS.exitCode(exitCode);
  return [shown, exit && !output?.startsWith(exit) && exit].flatMap((words) =>
    words ? markdown(words) : [],
  );
}

function isUnplaced(call: ToolCall): boolean {
  return pathOf(call.input) !== undefined && targetOf(call) === undefined;
}

/** The change in words, since a diff must name its file. */
function unplacedChange({ name, input }: ToolCall): string {
  const quoted = (key: string): string => fenced(text(input[key]) ?? "");
  return name === "Write"
    ? DIALOGS.newText(DIALOGS.folderUnknown(), quoted("content"))
    : DIALOGS.replacement(DIALOGS.folderUnknown(), quoted("old_string"), quoted("new_string"));
}

function title(call: ToolCall, cwd: string): string {
  const { name, input } = call;
  if (name === "AskUserQuestion") return text(rows(input.questions)[0]?.question) ?? DIALOGS.question();
  const [, action, key = ""] = TOOLS.get(name) ?? [];
  const verb = action?.() ?? name;
  const subject = text(input[key]);
  if (!subject) return verb;
  // Editors show it as code, and the user approves what it says, so a command is never cut.
  if (name === "Bash") return subject;
  if (key === "file_path") {
    const path = targetOf(call);
    return path ? `${verb} ${inline(shortPath(path, cwd))}` : DIALOGS.inUnknownFolder(verb, inline(subject));
  }
  const line = subject.replace(/\s+/g, " ");
  return `${verb} ${inline(line.slice(0, MAX_TITLE_SUBJECT))}${line.length > MAX_TITLE_SUBJECT ? "…" : ""}`;
}

/** The call as one line of Markdown in another call's card. */
export function stepTitle(call: ToolCall, cwd: string): string {
  const words = title(call, cwd);
  if (call.name === "Bash") return `${DIALOGS.run()} ${inline(words.slice(0, MAX_TITLE_SUBJECT))}`;
  return TOOLS.has(call.name) ? words : plain(words);
}

/** A path inside the folder is relative, and has forward slashes on every system, as git shows it. */
export function shortPath(path: string, cwd: string): string {
  const inside = relative(cwd, resolve(cwd, path)).replaceAll(sep, "/");
  return inside && !inside.startsWith("..") && !isAbsolute(inside) ? inside : resolve(cwd, path);
}
