import type { Step } from "../../../fake-zcode/script/script.ts";
import { type AcpClient, ALLOW, type Ask, launchAcp, REJECT } from "../../harness/drivers/acp.ts";
import type { Scenario } from "../../harness/scenario.ts";
import { answering, enterMode, say, write } from "./parts.ts";

export const CHOICE = "SQLite";

export const QUESTIONS: Record<string, Step[]> = {
  "Ask me": [
    {
      type: "question",
      questions: [
        {
          question: "Which database?",
          header: "Storage",
          options: [{ label: "Postgres" }, { label: CHOICE }],
        },
      ],
    },
    say("Noted."),
  ],
  "Propose a plan": [{ type: "plan", plan: "1. Measure.\n2. 然后修改。" }, say("Approved.")],
};

export async function answerQuestions(client: AcpClient, session: string): Promise<void> {
  client.onAsk = (ask) => ask.choose(new RegExp(`^${CHOICE}`));
  await client.chat(session, "Ask me");
  await enterMode(client, session, "plan");
  client.onAsk = (ask) => ask.choose(ALLOW);
  await client.chat(session, "Propose a plan");
}

const writing = (name: string): Step[] => [write(`${name}.txt`), say(`Tried ${name}.`)];

export const permissions: Scenario = {
  id: "acp.permissions",
  script: answering({
    ...QUESTIONS,
    ...Object.fromEntries(
      ["allowed", "rejected", "garbled", "cancelled"].map((name) => [`Write ${name}`, writing(name)]),
    ),
  }),
  async drive(stage) {
    const client = await launchAcp(stage).initialize();
    const session = await client.newSession();
    await enterMode(client, session, "build");
    const answers: Record<string, (ask: Ask) => void> = {
      allowed: (ask) => ask.choose(ALLOW),
      rejected: (ask) => ask.choose(REJECT),
      garbled: (ask) => ask.answer({ outcome: { outcome: "selected", optionId: "never-offered" } }),
      // The dialog stays open until ZCode has repeated its request.
      cancelled: () => {
        let requests = 0;
        const cancel = (): Promise<void> => client.cancel(session);
        void stage
          .frame("repeated permission request", ({ message: { method, params } }) => {
            const isOurs =
              method === "interaction/requestPermission" && /cancelled/.test(params.input?.file_path);
            return isOurs && ++requests === 2;
          })
          .then(cancel, cancel);
      },
    };
    for (const [name, answer] of Object.entries(answers)) {
      client.onAsk = answer;
      await client.chat(session, `Write ${name}`);
    }
    await answerQuestions(client, session);
  },
};
