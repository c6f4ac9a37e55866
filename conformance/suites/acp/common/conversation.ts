// One long conversation, with a turn for each thing that a model can do or a prompt can contain.

import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Step } from "../../../../fake-zcode/index.ts";
import { type AcpClient, launchAcp } from "../../../harness/drivers/acp.ts";
import type { Scenario } from "../../../harness/scenario.ts";
import { PLANTED_KEY } from "../../../harness/targets/fake.ts";
import { answering, NOTES, read, say, think, usage, write } from "./steps.ts";

const PIXEL =
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==";
const SERVER_TOKEN = "mcp-server-token-4f9d2c7a1e";

const TURNS: Record<string, Step[]> = {
  "Greet the world": [
    think("A greeting, ", "in several scripts."),
    say("Hello, ", "世界", " 👩‍💻 مرحبا", "\n\n  two  spaces\u2028", "again", "again", ' "quoted" \\n'),
  ],
  "Plan the work": [
    {
      type: "todos",
      todos: [
        { content: "Read the notes", status: "completed", priority: "high" },
        { content: "修改第二行", status: "in_progress", priority: "medium" },
        { content: "Report", status: "pending", priority: "low" },
      ],
    },
    say("Planned."),
  ],
  "Change the files": [
    say("Reading. "),
    read("notes.txt"),
    read("draft.txt"),
    read("missing.txt"),
    say("Writing. "),
    {
      type: "tool",
      name: "Edit",
      input: { file_path: "notes.txt", old_string: "第二行", new_string: "$& two" },
    },
    write("new.txt", "brand new\n"),
    write("draft.txt", "final\n"),
    say("Done."),
  ],
  "Fill the context": [
    ...[usage(90_000), read("notes.txt"), usage(90_100), read("draft.txt")],
    ...[usage(90_200), say("Read both.")],
  ],
  "Use a bad key": [{ type: "error", status: 401, code: "1002", message: `Invalid key: ${PLANTED_KEY}` }],
  "Spend the quota": [
    say("Half an ans"),
    { type: "error", status: 429, code: "1308", message: "Usage limit reached for 5 hour." },
  ],
  "Hit the rate limit": [
    { type: "error", status: 429, code: "1302", message: "请求过于频繁", retryAfterSeconds: 7 },
  ],
  "Carry on": [say("Still here.")],
  "/var/app.log is empty, why?": [say("Nothing has been logged.")],
};

async function sendContent(client: AcpClient, session: string, workspace: string): Promise<void> {
  const uri = (path: string): string => pathToFileURL(join(workspace, path)).href;
  const text = { type: "text", text: "Look at this" };
  const { image, embeddedContext } = client.offers.promptCapabilities ?? {};
  const embedded = [
    { type: "resource", resource: { uri: uri("unsaved.txt"), text: "an unsaved buffer" } },
    { type: "resource", resource: { uri: uri("data.bin"), blob: "AAECAw==" } },
  ];
  await client.chat(session, [
    text,
    { type: "resource_link", name: "notes.txt", uri: uri("notes.txt") },
    { type: "resource_link", name: "docs", uri: uri("docs") },
    { type: "resource_link", name: "ticket", uri: "https://tracker.invalid/ticket/42" },
    ...(embeddedContext ? embedded : []),
    ...(image ? [{ type: "image", data: PIXEL, mimeType: "image/png", uri: uri("pixel.png") }] : []),
  ]);
  await client.chat(session, [
    { type: "text", text: "Listen" },
    { type: "audio", data: "UklGRiQAAABXQVZF", mimeType: "audio/wav" },
  ]);
  await client.chat(session, []);
}

export const conversation: Scenario = {
  id: "acp.conversation",
  files: { ...NOTES, "draft.txt": "draft\n", "stage.txt": "production\n", "docs/index.md": "# Docs\n" },
  script: answering({
    ...TURNS,
    "Look at this": [say("Seen.")],
    "Answer at once": [say("At once.")],
    "Name the environment": [read("stage.txt"), say("It is production.")],
  }),
  async drive(stage) {
    stage.plant(SERVER_TOKEN);
    const client = await launchAcp(stage).initialize();
    const session = await client.newSession();
    for (const prompt of Object.keys(TURNS)) await client.chat(session, prompt);
    await sendContent(client, session, stage.workspace);
    for (let count = 0; count < 4; count++) await client.prompt(session, "Answer at once");
    await client.prompt("no-such-session", "Anyone there?");
    const env = [
      { name: "TOKEN", value: SERVER_TOKEN },
      { name: "NODE_ENV", value: "production" },
    ];
    const mcpServers = [{ name: "notes-server", command: process.execPath, args: ["--version"], env }];
    await client.call("session/new", { ...client.place(), mcpServers });
    await client.prompt(session, "Name the environment");
  },
};
