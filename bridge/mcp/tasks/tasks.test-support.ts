import { expect } from "vitest";
import type { Step } from "../../../fake-zcode/index.ts";
import { repositoryWith } from "../../project/repository.test-support.ts";
import { startServer, type TestServer } from "../server.test-support.ts";
import type { TaskListing, TaskState } from "./tools.ts";

export const read = (file_path: string): Step => ({ type: "tool", name: "Read", input: { file_path } });
export const run = (command: string): Step => ({ type: "tool", name: "Bash", input: { command } });
export const write = (file_path: string, content = "new\n"): Step => ({
  type: "tool",
  name: "Write",
  input: { file_path, content },
});
export const QUESTION: Step = {
  type: "question",
  questions: [{ question: "Which?", header: "H", options: [{ label: "A" }, { label: "B" }] }],
};

/** Gives the state, or throws the error's text. */
type Tool = (input?: Record<string, unknown>) => Promise<TaskState & TaskListing>;

interface Delegation
  extends TestServer,
    Record<"task" | "poll" | "answer" | "cancel" | "apply" | "review", Tool> {
  cwd: string;
  list(): Promise<TaskListing["tasks"]>;
  /** What ZCode was asked, in order. */
  prompts(): string[];
  /** Polls until the whole state matches. */
  reaches(task: { taskId: string }, state: object): Promise<void>;
}

/** A server whose ZCode plays these turns, and a project for its tasks. */
export async function start(
  turns: Step[][],
  {
    cwd = repositoryWith({ "a.txt": "a\n" }),
    ...options
  }: Parameters<typeof startServer>[1] & { cwd?: string } = {},
): Promise<Delegation> {
  const server = await startServer(turns, options);
  const tool =
    (name: string): Tool =>
    async (input = {}) => {
      const { isError, content, structuredContent } = await server.call(name, input);
      if (isError) throw new Error((content[0] as { text: string }).text);
      return structuredContent as TaskState & TaskListing;
    };
  const poll = tool("zcode_task_poll");
  return {
    ...{ ...server, cwd, poll, answer: tool("zcode_task_answer"), cancel: tool("zcode_task_cancel") },
    ...{ apply: tool("zcode_task_apply"), review: tool("zcode_review") },
    task: (input) => tool("zcode_task")({ cwd, prompt: "Do it", ...input }),
    list: async () => (await poll({ cwd })).tasks,
    prompts: () =>
      server.sent
        .map((frame) => JSON.parse(frame))
        .flatMap(({ method, params }) => (method === "session/send" ? params.content : [])),
    reaches: ({ taskId }, state) =>
      expect
        .poll(() => poll({ taskId, waitSeconds: 0, patch: true }), { timeout: 60_000 })
        .toMatchObject(state),
  };
}
