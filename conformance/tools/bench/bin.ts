import { availableParallelism, cpus, loadavg } from "node:os";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { parseArgsStringToArgv } from "string-argv";
import { wholeNumber } from "../../cli/options.ts";
import { oneLine } from "../../model/text.ts";
import { acpClient, directClient } from "./clients.ts";
import { REPEAT_ROW } from "./repeat.ts";
import { median, ROWS } from "./rows.ts";
import { TASK_ROWS } from "./task.ts";
import { type Contender, type Measured, measureRow } from "./trials.ts";

const BRIDGE = fileURLToPath(new URL("../../../dist/zcode-acp-bridge.js", import.meta.url));
const MEASURES = [
  ...ROWS.map((row) => ({ ...row, run: measureRow.bind(undefined, row) })),
  ...TASK_ROWS,
  REPEAT_ROW,
];
const ROW_NAMES = MEASURES.map(({ name }) => name);
const HELP = `Times the bundled ACP bridge beside a client that talks straight to the fake, and beside peers.
The "task" rows time the MCP server beside git, and "repeat" one scenario beside its suite.

Usage: npm run bench -- [ROW...] [--peer COMMAND]... [--rounds N]
Rows:  ${ROW_NAMES.join(", ")}`;

const rounded = (value: number): string =>
  Number(value.toPrecision(3)).toLocaleString("en", { maximumFractionDigits: 4 });
const printRow = (cells: string[]): void => console.log(`| ${cells.join(" | ")} |`);

function samples(measured: Measured | undefined, figure: number): number[] {
  return Array.isArray(measured) ? measured.flatMap((round) => round[figure] ?? []) : [];
}

function cell(measured: Measured | undefined, figure: number): string {
  if (measured instanceof Error) return oneLine(measured.message);
  const values = samples(measured, figure);
  if (values.length < 2) return values.map(rounded).join("") || "–";
  return `${rounded(median(values))} (${rounded(Math.min(...values))} to ${rounded(Math.max(...values))})`;
}

async function main(): Promise<boolean> {
  const { values, positionals } = parseArgs({
    options: {
      peer: { type: "string", multiple: true, default: [] },
      rounds: { type: "string" },
      help: { type: "boolean" },
    },
    allowPositionals: true,
  });
  if (values.help) {
    console.log(HELP);
    return true;
  }
  const unknown = positionals.find((name) => !ROW_NAMES.includes(name));
  if (unknown) throw new Error(`Unknown row "${unknown}". Choose from: ${ROW_NAMES.join(", ")}.`);
  if (process.platform !== "linux")
    throw new Error("Memory and CPU time come from /proc. Run this on Linux.");
  const rounds = values.rounds === undefined ? undefined : wholeNumber("--rounds", values.rounds, 1, 1000);

  const bridge: Contender = {
    name: "Bridge",
    role: "bridge",
    start: (setting) => acpClient([process.execPath, BRIDGE], setting),
  };
  const floor: Contender = { name: "Floor", role: "floor", start: directClient };
  const peers = values.peer.map(
    (command, index): Contender => ({
      name: values.peer.length > 1 ? `Peer ${index + 1}` : "Peer",
      role: "peer",
      start: (setting) => acpClient(parseArgsStringToArgv(command), setting),
    }),
  );
  const contenders = [floor, bridge, ...peers];
  const others = [floor, ...peers];

  console.log(
    `Node ${process.version}, ${availableParallelism()} cores of ${cpus()[0]?.model}, load ${loadavg()[0]} at the start.`,
  );
  console.log("Medians, with the least and the most of the rounds.\n");
  const head = [
    "Figure",
    ...contenders.map(({ name }) => name),
    ...others.map(({ name }) => `Bridge ÷ ${name}`),
  ];
  printRow(head);
  printRow(head.map((_, index) => (index === 0 ? "---" : "--:")));

  let passed = true;
  for (const row of MEASURES.filter(({ name }) => positionals.length === 0 || positionals.includes(name))) {
    const measured = await row.run(contenders, rounds ?? row.rounds);
    passed &&= ![floor, bridge].some((contender) => measured.get(contender) instanceof Error);
    for (const [figure, title] of row.figures.entries()) {
      const middle = (contender: Contender): number => median(samples(measured.get(contender), figure));
      const ratios = others.map((other) => middle(bridge) / middle(other));
      printRow([
        title,
        ...contenders.map((contender) => cell(measured.get(contender), figure)),
        ...ratios.map((ratio) => (Number.isFinite(ratio) ? rounded(ratio) : "–")),
      ]);
    }
  }
  return passed;
}

try {
  process.exitCode = (await main()) ? 0 : 1;
} catch (error) {
  console.error(`bench: ${oneLine((error as Error).message)}`);
  process.exitCode = 2;
}
