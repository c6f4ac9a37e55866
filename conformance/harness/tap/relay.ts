// A relay takes the place of the tap's Node process, at a tenth of its cost. It is a shell that copies its
// streams to and from named pipes, reports its signals, and exits as it is told. The fake's thread does the rest.
import {
  closeSync,
  constants,
  existsSync,
  mkdirSync,
  openSync,
  readFileSync,
  readlinkSync,
  watch,
} from "node:fs";
import { Socket } from "node:net";
import { join } from "node:path";
import { splitLines } from "../drivers/lines.ts";
import { findProgram } from "../drivers/programs.ts";
import type { TapProcess } from "./tap.ts";

const { O_RDONLY, O_WRONLY, O_NONBLOCK } = constants;
const [CAT = "", MKFIFO = ""] = ["cat", "mkfifo"].map((name) => findProgram(name));
/** The folder in which each relay leaves an empty file, named by its process id. */
const ARRIVALS = "relays";

/** Relays need /proc, and named pipes that report their end, which macOS's do not. */
export const CAN_RELAY: boolean =
  process.platform === "linux" && existsSync("/proc/self/environ") && CAT !== "" && MKFIFO !== "";

export interface Relay extends TapProcess {
  cwd: string;
  exit(code: number): void;
  gone: Promise<unknown>;
}

export function quoted(word: string): string {
  return `'${word.replaceAll("'", "'\\''")}'`;
}

/** Its pipes go into the folder, named by its process id. */
export function relayScript(folder: string): string {
  return `at=${quoted(folder)}/$$ cat=${quoted(CAT)}
${quoted(MKFIFO)} "$at.in" "$at.out" "$at.err" "$at.code" "$at.news" && : >>${quoted(join(folder, ARRIVALS))}/$$ || exit
# A bridge may signal the whole process group, and the copying must go on.
trap '' INT TERM HUP
exec 3<&0 4>"$at.in"; "$cat" <&3 >&4 2>&- & input=$!
exec 3<"$at.out" 4>&-; "$cat" <&3 2>&- &
exec 3<"$at.err"; "$cat" <&3 >&2 &
exec 3<"$at.code" 4>"$at.news"
for name in INT TERM HUP; do trap "again=1; echo SIG$name >&4" $name; done
echo ready >&4
until again=; read -r code <&3; do [ "$again" ] || break; done
trap '' INT TERM HUP
exec 2>&-
kill -s KILL $input
wait
exit "\${code:-137}"
`;
}

/**
 * Hands over each relay of the folder once it is ready. All their pipes close when the signal aborts.
 * False if the system will watch no more folders.
 */
export function listenForRelays(folder: string, over: AbortSignal, onReady: (relay: Relay) => void): boolean {
  const arrivals = join(folder, ARRIVALS);
  mkdirSync(arrivals);
  try {
    watch(arrivals, { signal: over }, (event, pid) => {
      // A removal is a `rename` too.
      if (event === "rename" && existsSync(join(arrivals, `${pid}`)))
        acceptRelay(folder, Number(pid), over, onReady);
    });
    return true;
  } catch {
    return false;
  }
}

/** Undefined if it has been killed. */
function launchOf(pid: number): Pick<Relay, "args" | "env" | "cwd"> | undefined {
  const listed = (name: string): string[] =>
    readFileSync(`/proc/${pid}/${name}`, "utf8").split("\0").slice(0, -1);
  try {
    const env = Object.fromEntries(listed("environ").map((pair) => pair.split(/=(.*)/s)));
    return { args: listed("cmdline").slice(2), env, cwd: readlinkSync(`/proc/${pid}/cwd`) };
  } catch {
    return undefined;
  }
}

function acceptRelay(folder: string, pid: number, over: AbortSignal, onReady: (relay: Relay) => void): void {
  const open = (name: string, mode: number): number =>
    openSync(join(folder, `${pid}.${name}`), mode | O_NONBLOCK);
  const pipe = (name: string, mode: number): Socket =>
    new Socket({
      fd: open(name, mode),
      readable: mode === O_RDONLY,
      writable: mode === O_WRONLY,
      signal: over,
    })
      // It closes next.
      .on("error", () => {});
  // A pipe opens for writing only while it has a reader, so these stand in until the shell's are open.
  const readers = ["out", "err", "code"].map((name) => open(name, O_RDONLY));
  const closeReaders = (): void => readers.splice(0).forEach((fd) => void closeSync(fd));
  const [stdin, news] = [pipe("in", O_RDONLY), pipe("news", O_RDONLY)];
  const [stdout, stderr, code] = [pipe("out", O_WRONLY), pipe("err", O_WRONLY), pipe("code", O_WRONLY)];
  const gone = new Promise((resolve) => news.on("close", resolve)).then(closeReaders);

  const hear = (line: string): void => {
    if (line !== "ready") return void news.emit("signal", line);
    closeReaders();
    const launch = launchOf(pid);
    if (!launch) return;
    onReady({
      ...{ ...launch, pid, stdin, stdout, stderr, gone },
      onSignal: (listener) => void news.on("signal", listener),
      exit: (status) => void code.end(`${status}\n`),
    });
  };
  news.on("data", splitLines(hear));
}
