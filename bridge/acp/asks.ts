// Brings ZCode's permission requests, questions and plans before the user.

import type {
  AgentContext,
  ElicitationPropertySchema,
  ElicitationSchema,
  PermissionOption,
  ToolCallUpdate,
} from "@agentclientprotocol/sdk";
import type { Answer, Ask, Question } from "../core/events.ts";
import { CLIENTS } from "../messages/clients.ts";
import { DIALOGS } from "../messages/dialogs.ts";
import { FORMS } from "../messages/forms.ts";
import { type Fields, fields, text } from "../wire/json.ts";
import type { Abilities } from "./abilities.ts";
import type { AlwaysGuard } from "./always-guard.ts";
import { listQuestions, notAnswered } from "./chat-questions.ts";
import { markdown, plain, prose, revealed } from "./markdown.ts";

export interface Dialog {
  client: AgentContext;
  abilities: Abilities;
  guard: AlwaysGuard;
  sessionId: string;
  toolCall: ToolCallUpdate;
  signal: AbortSignal;
  /** Puts Markdown of the bridge's own in the chat. */
  say(kind: "question" | "approval", text: string): void;
}

const planOptions = (): PermissionOption[] => [
  { optionId: "approve", name: DIALOGS.approve(), kind: "allow_once" },
  { optionId: "reject", name: DIALOGS.keepPlanning(), kind: "reject_once" },
];

export async function askUser(dialog: Dialog, ask: Ask): Promise<Answer | undefined> {
  if (ask.type === "plan") return approvePlan(dialog, ask.plan);
  if (ask.type === "questions") {
    const { hasForms, showsWholeDialogs } = dialog.abilities;
    if (!hasForms && !showsWholeDialogs) return askInChat(dialog, ask.questions);
    const answers = await (hasForms ? fillIn : chooseEach)(dialog, ask.questions);
    return answers?.some((given) => given.length > 0) ? { type: "questions", answers } : undefined;
  }
  const optionId = await choose(
    dialog,
    ask.options.map(({ id, name, kind }) => ({
      optionId: id,
      name: DIALOGS.option(name, DIALOGS[kind]()),
      kind,
    })),
  );
  return optionId === undefined ? undefined : { type: "permission", optionId };
}

async function approvePlan(dialog: Dialog, plan: string): Promise<Answer> {
  if (!dialog.abilities.hasForms)
    return { type: "plan", approved: (await choose(dialog, planOptions())) === "approve" };
  const form = await elicit(dialog, `${DIALOGS.planReady()}\n\n${prose(plan)}`, {
    properties: {
      decision: {
        type: "string",
        title: FORMS.decision(),
        oneOf: planOptions().map(({ optionId, name }) => ({ const: optionId, title: name })),
      },
      feedback: { type: "string", title: DIALOGS.feedback() },
    },
    required: ["decision"],
  });
  return { type: "plan", approved: form?.decision === "approve", feedback: text(form?.feedback) };
}

async function fillIn(dialog: Dialog, questions: Question[]): Promise<string[][] | undefined> {
  const message = questions.map(({ question }) => question).join("\n");
  const properties = Object.fromEntries(questions.flatMap(formFields));
  const form = await elicit(dialog, message, { properties });
  return (
    form &&
    questions.map((_, index) =>
      [form[`answer_${index}`], form[`other_${index}`]].flat().flatMap((value) => text(value) || []),
    )
  );
}

/** ZCode takes the user's own words as well as a listed answer. */
function formFields(
  { question, header, options, multiSelect }: Question,
  index: number,
): [string, ElicitationPropertySchema][] {
  const labels = { title: header ?? question, description: question };
  const choices = options.map(({ value, label, description }) => ({
    const: value,
    title: revealed(label),
    description,
  }));
  if (choices.length === 0) return [[`answer_${index}`, { type: "string", ...labels }]];
  return [
    [
      `answer_${index}`,
      multiSelect
        ? { type: "array", ...labels, items: { anyOf: choices } }
        : { type: "string", ...labels, oneOf: choices },
    ],
    [`other_${index}`, { type: "string", title: FORMS.ownWords() }],
  ];
}

function askInChat(dialog: Dialog, questions: Question[]): Answer {
  // An MCP server's question ends with its request, and ZCode passes no reason on.
  const advice = dialog.toolCall.name === "AskUserQuestion" ? undefined : CLIENTS.serverNeedsForms();
  dialog.say("question", listQuestions(questions, advice));
  return { type: "unanswered", reason: notAnswered(questions) };
}

/** Without forms, each question is a permission request whose options are its answers. */
async function chooseEach(dialog: Dialog, questions: Question[]): Promise<string[][] | undefined> {
  const answers: string[][] = [];
  for (const { question, options } of questions) {
    const explained = options.flatMap(({ label, description }) =>
      description ? `- **${plain(label)}**: ${plain(description)}` : [],
    );
    const content = explained.length > 0 ? [markdown(explained.join("\n"))] : [];
    const chosen = await choose(
      { ...dialog, toolCall: { ...dialog.toolCall, title: revealed(question), content } },
      [
        ...options.map(
          ({ label }, index): PermissionOption => ({
            optionId: `answer_${index}`,
            name: revealed(label),
            kind: "allow_once",
          }),
        ),
        { optionId: "skip", name: DIALOGS.skip(), kind: "reject_once" },
      ],
    );
    if (chosen === undefined || dialog.signal.aborted) return undefined;
    answers.push(options.filter((_, index) => chosen === `answer_${index}`).map(({ value }) => value));
  }
  return answers;
}

/** Gives the id of the option that the user chose. */
export async function choose(dialog: Dialog, choices: PermissionOption[]): Promise<string | undefined> {
  const ask = (options: PermissionOption[]) => requestPermission(dialog, options);
  const chosen = await (dialog.abilities.showsWholeDialogs
    ? ask(choices)
    : dialog.guard.choose(choices, ask));
  return chosen?.optionId;
}

async function requestPermission(
  dialog: Dialog,
  choices: PermissionOption[],
): Promise<PermissionOption | undefined> {
  const { client, abilities, guard, sessionId, signal } = dialog;
  const offered = byUsualId(choices, abilities);
  const options = [...offered].map(([optionId, option]) => ({ ...option, optionId }));
  const toolCall = abilities.showsWholeDialogs ? dialog.toolCall : spellOut(dialog);
  const { outcome } = await client.request(
    "session/request_permission",
    { sessionId, toolCall, options },
    { cancellationSignal: signal },
  );
  if (outcome.outcome !== "selected") return undefined;
  const chosen = offered.get(outcome.optionId);
  if (!chosen && guard.isInDoubt) dialog.say("approval", `> ${CLIENTS.answeredByEditor()}`);
  return chosen;
}

/**
 * Names the first option of each kind by that kind, since some clients know no other ids. Further options of
 * a kind are left out for a client that may not tell them apart.
 */
function byUsualId(
  options: PermissionOption[],
  { showsWholeDialogs }: Abilities,
): Map<string, PermissionOption> {
  const offered = new Map<string, PermissionOption>();
  for (const [index, option] of options.entries()) {
    if (!offered.has(option.kind)) offered.set(option.kind, option);
    else if (showsWholeDialogs) offered.set(`${option.kind}_${index}`, option);
  }
  return offered;
}

/** The plainest dialog has a title or one leading diff. Puts the diffs first, and all else in the chat too. */
function spellOut({ toolCall, say }: Dialog): ToolCallUpdate {
  const content = toolCall.content ?? [];
  const diffs = content.filter((block) => block.type === "diff");
  const others = content.filter((block) => block.type !== "diff");
  const words = others.flatMap((block) =>
    block.type === "content" && block.content.type === "text" ? block.content.text : [],
  );
  if (words.length > 0) say("approval", words.join("\n\n"));
  return { ...toolCall, content: [...diffs, ...others] };
}

async function elicit(
  dialog: Dialog,
  message: string,
  schema: ElicitationSchema,
): Promise<Fields | undefined> {
  const { client, sessionId, toolCall, signal } = dialog;
  const reply = await client.request(
    "elicitation/create",
    {
      mode: "form",
      sessionId,
      toolCallId: toolCall.toolCallId,
      message,
      requestedSchema: { type: "object", ...schema },
    },
    { cancellationSignal: signal },
  );
  return reply.action === "accept" ? fields(reply.content) : undefined;
}
