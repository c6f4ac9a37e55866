// Which commands a task may run unasked. A shell parser splits each one, so `npm test` never allows
// `npm test && rm -rf x`. Whatever the parser finds beyond plain words, lists and pipes needs approval.
import { type Command, parse, type Redirection, type SyntaxNode, type Word, type WordPart } from "unbash";

/** Longer commands are not parsed. They need approval. */
const MAX_COMMAND_LENGTH = 10_000;
/** On Windows, cmd reads these as syntax even inside single quotes. */
const CMD_SYNTAX = /[&|<>^%()!]/;
/** `..`, or a glob that a shell can expand to it. */
const MAY_LEAD_UP = /\.\.|(^|\/)\.[*?[]/;
/** What every shell reads alike. To dash, which may run a check, `&>` ends the command and begins another. */
const PLAIN_REDIRECTIONS = [">", ">>", "<"];

/** A command with no operator in it, as its words. Leading assignments count as words. */
type Words = string[];

export interface Permissions {
  /** From `ZCODE_BRIDGE_ALLOW`. A `*` matches any text within a word, and a last lone `*` any further words. */
  patterns: string[];
  /** Commands that the user has allowed for this task. They match only as they are written. */
  approved: string[];
  /** An assignment that may stand before any command. */
  assignment?: string;
  /** Where `cd` would lead from a folder, or undefined if that is outside the task's files. */
  enter(folder: string, path: string): string | undefined;
}

/** Whether every part of the command is allowed, when it starts in `cwd`. */
export function isAllowed(command: string, cwd: string, permissions: Permissions): boolean {
  const { patterns, approved, assignment, enter } = permissions;
  if (enter(cwd, ".") === undefined) return false;
  if (approved.includes(command) || (patterns.includes(command) && isValidPattern(command))) return true;
  const parts = partsOf(command);
  if (!parts?.length) return false;
  const [wildcards, exact] = [singleCommands(patterns), singleCommands(approved)];
  // A `cd` may fail or run in a pipe, so each later one is judged from every folder that the shell may be in.
  let folders = [cwd];
  return parts.every((part) => {
    const words = part[0] === assignment ? part.slice(1) : part;
    if (words[0] !== "cd")
      return (
        wildcards.some((pattern) => matches(pattern, words)) ||
        exact.some((each) => JSON.stringify(each) === JSON.stringify(words))
      );
    const [, path = "", ...rest] = words;
    const entered = folders.map((folder) => enter(folder, path));
    if (rest.length > 0 || !/^[^-~*?[][^*?[]*$/.test(path) || folders.length > 16) return false;
    folders = [...new Set([...folders, ...entered.filter((folder) => folder !== undefined)])];
    return !entered.includes(undefined);
  });
}

/** Whether the pattern can ever match: it must be made of plain words. */
export function isValidPattern(pattern: string): boolean {
  return Boolean(partsOf(pattern)?.length);
}

/** A part of an allowed list or pipe is not allowed alone: an earlier part may be what made it safe. */
function singleCommands(commands: string[]): Words[] {
  return commands.map(partsOf).flatMap((parts) => (parts?.length === 1 ? parts : []));
}

function matches(pattern: Words, words: Words): boolean {
  const isOpen = pattern.at(-1) === "*";
  const fixed = isOpen ? pattern.slice(0, -1) : pattern;
  if (isOpen ? words.length < fixed.length : words.length !== fixed.length) return false;
  return fixed.every((wanted, index) => matchesWord(wanted, words[index] ?? ""));
}

function matchesWord(wanted: string, word: string): boolean {
  const pieces = wanted.split("*").map((piece) => piece.replace(/[\\^$.+?()[\]{}|]/g, "\\$&"));
  // A wildcard must not turn `./scripts/*` into any program on the disk.
  return wanted === word || (!MAY_LEAD_UP.test(word) && new RegExp(`^${pieces.join(".*")}$`).test(word));
}

/** Undefined if the command does not parse, or holds anything but plain words, lists and pipes. */
function partsOf(command: string): Words[] | undefined {
  if (command.length > MAX_COMMAND_LENGTH) return undefined;
  const { commands, errors } = parse(command);
  const parts = commands.flatMap(partsOfNode);
  if (errors?.length || !parts.every((part) => part !== undefined)) return undefined;
  return process.platform === "win32" && (command.includes("#") || CMD_SYNTAX.test(parts.join()))
    ? undefined
    : parts;
}

function partsOfNode(node: SyntaxNode): (Words | undefined)[] {
  switch (node.type) {
    case "Statement":
      return node.background ? [undefined] : partsOfNode(node.command);
    case "AndOr":
    case "Pipeline":
      return node.commands.flatMap(partsOfNode);
    case "Command":
      return [wordsOf(node)];
    default:
      return [undefined];
  }
}

function wordsOf({ prefix, name, suffix }: Command): Words | undefined {
  if (!name) return undefined;
  const words = [...prefix, name, ...suffix].flatMap((item) => {
    if (item.type === "Word") return textOf(item);
    if (item.type !== "Assignment") return isHarmless(item) ? [] : undefined;
    const value = item.value.type === "Word" && !item.index && !item.append ? textOf(item.value) : undefined;
    return value === undefined ? undefined : `${item.name}=${value}`;
  });
  // A quoted `'A=1'` is the name of a program, and must not pass for an assignment.
  return words.every((word) => word !== undefined) && !name.value.includes("=") ? words : undefined;
}

/** Undefined if the shell would expand a variable, a command or braces in the word. */
function textOf({ parts = [], value }: Word): string | undefined {
  return parts.every(isPlain) ? value : undefined;
}

function isPlain(part: WordPart): boolean {
  if (part.type === "DoubleQuoted" || part.type === "Glob") return (part.parts ?? []).every(isPlain);
  return part.type === "Literal" || part.type === "SingleQuoted";
}

/** Joining or dropping output writes no file. */
function isHarmless(redirect: Redirection): boolean {
  if (redirect.type !== "Redirect" || redirect.descriptor?.type === "FileDescriptorVariable") return false;
  const target = redirect.target?.text;
  if (redirect.operator === ">&") return target === "1" || target === "2";
  return PLAIN_REDIRECTIONS.includes(redirect.operator) && target === "/dev/null";
}
