import { type Defect, repeat } from "../model/defect.ts";
import type { Transcript } from "../model/transcript.ts";

function add(...frames: Omit<Transcript["frames"][number], "link" | "at">[]): Defect["damage"] {
  return (transcript) =>
    void transcript.frames.unshift(...frames.map((frame) => ({ link: 0, at: 0, ...frame })));
}

export const quitsUnasked: Defect["damage"] = ({ launches, frames }) => {
  for (const launch of launches) if (launch.party === "zcode") launch.quit = { afterFrames: frames.length };
};

/** Trips each of the common checks, given any scenario of the suite in which ZCode runs. */
export function commonDefects(scenario: string): Defect[] {
  const damages: Record<string, Defect["damage"]> = {
    hangs: (transcript) => {
      transcript.stopped = { waiting: true, reason: "no reply" };
    },
    "runs on a ZCode that exits unasked": quitsUnasked,
    "answers twice": repeat("bridge>client", '"result"'),
    "logs to standard output": add({ from: "bridge", to: "client", message: {}, text: "starting up" }),
    "logs the key": ({ launches, secrets }) => {
      for (const launch of launches) launch.stderr += `using ${secrets[0]}\n`;
    },
    "leaves ZCode running": ({ leftovers }) => void leftovers.processes.push("zcode app-server"),
    "leaves a provider file": ({ leftovers }) => void leftovers.files.push("provider.json"),
    "ignores a request of ZCode's": add({ from: "zcode", to: "bridge", message: { id: "x", method: "ask" } }),
    "sends ZCode a jsonrpc key": add({
      from: "zcode",
      to: "bridge",
      message: { id: "invalid-message", error: { code: -32600, message: "Invalid ZCode Protocol message" } },
    }),
  };
  return Object.entries(damages).map(([name, damage]) => ({ name, scenario, damage }));
}
