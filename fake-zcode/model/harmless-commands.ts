// Shell commands that a real ZCode may run. They do no harm, and their text alone says what they do.
import type { ToolStep } from "../script/script.ts";

/** The parts that a command may have, joined by `; `. No path leads out of the current folder. */
const PARTS = {
  echo: /^echo((?: (?:\w[\w.:]*|'\w+'))+)$/,
  sleep: /^sleep \d$/,
  exit: /^exit (\d{1,2})$/,
  mkdir: /^mkdir (?:-p )?('?)\p{L}[\p{L}/-]*\1$/u,
  gitConfig: /^git config --file \w+\.txt \w+\.\w+ \w+$/,
  cd: /^cd \.?\w+$/,
};

/**
 * The call of Bash for this command, with what running it gives. Undefined unless the command is harmless.
 * Output before a `sleep` is progress: ZCode shows a command's output only after two seconds.
 */
export function harmlessCall(command: string): ToolStep | undefined {
  const step: ToolStep = { type: "tool", name: "Bash", input: { command } };
  const parts = command.split("; ");
  if (!parts.every((part) => Object.values(PARTS).some((form) => form.test(part)))) return undefined;
  const lines: string[] = [];
  for (const part of parts) {
    const [words, code] = [PARTS.echo.exec(part)?.[1], PARTS.exit.exec(part)?.[1]];
    if (words) lines.push(`${words.slice(1).replaceAll("'", "")}\n`);
    if (PARTS.sleep.test(part) && lines.length > 0) step.progress = [...lines];
    if (code === undefined) continue;
    step.exitCode = Number(code);
    break;
  }
  return lines.length > (step.progress?.length ?? 0) ? { ...step, output: lines.join("") } : step;
}

/** As `harmlessCall`, for a script's own command. */
export function harmlessCommand(command: string): ToolStep {
  const step = harmlessCall(command);
  if (!step) throw new Error(`A real ZCode must not run this command: ${command}`);
  return step;
}
