// Generates plans. Each has every episode once, in a random order and with random contents, so that one
// run tries every action, and other seeds try them after each other in other ways.
import fc from "fast-check";
import { harmlessCommand } from "../../../../fake-zcode/index.ts";
import type { Action, Answer, ModeChange, OtherCall, Plan, Prompt, Response, ToolUse } from "./actions.ts";

/** Text that is easily damaged: by trimming, escaping, encoding or a replacement pattern. */
const AWKWARD = [
  "第二行 🙂",
  "  two  blanks,\ta tab",
  '$& $1 \\n "quoted"',
  "<b>&amp;</b> e\u0301",
  "`code` 100%",
];
/** Makes a prompt or a file longer than a careless limit, and far shorter than ZCode's own. */
const PADDING_LINES = 300;

/** Builds one plan. Every text holds a number of its own, so that it can be found in a request. */
class Planner {
  readonly plan: Plan = { files: {}, actions: [] };
  readonly #choices: number[];
  #count = 0;

  constructor(choices: number[]) {
    this.#choices = choices;
  }

  add(...actions: Action[]): void {
    this.plan.actions.push(...actions);
  }

  /** A line of text that no other equals. */
  line(): string {
    const choice = this.#choose();
    return `line ${this.#count}: ${[...AWKWARD.slice(choice % AWKWARD.length), ...AWKWARD].slice(0, AWKWARD.length).join(" ")};`;
  }

  longText(): string {
    const padding = Array.from(
      { length: PADDING_LINES },
      (_, index) => `padding ${this.#count}.${index} of a long text`,
    );
    return [this.line(), "", ...padding, this.line()].join("\n");
  }

  /** Adds a file to the workspace, and gives its path. */
  file(content = `${this.line()}\nonce\ntwice\ntwice\n`): string {
    const path = `old/file-${++this.#count}.txt`;
    this.plan.files[path] = content;
    return path;
  }

  write(answer: Answer, file_path = `new ${++this.#count}/文件.txt`, end = "\n"): ToolUse {
    const word = `written-${++this.#count}-`;
    return {
      name: "Write",
      input: { file_path, content: `${word}\n${this.line()} ${end}` },
      consent: { word, answer },
    };
  }

  edit(answer: Answer, file_path: string, old_string: string, replace_all?: true): ToolUse {
    const word = `edited-${++this.#count}-`;
    const input = {
      file_path,
      old_string,
      new_string: `${word} ${this.line()}`,
      ...(replace_all && { replace_all }),
    };
    return { name: "Edit", input, consent: { word, answer } };
  }

  /** A prompt, to which the model makes each row of calls in a response of its own, and then answers. */
  prompt(rows: ToolUse[][] = [], more: Partial<Prompt> = {}): Prompt {
    const name = `Prompt ${this.plan.actions.length}-${++this.#count}.`;
    const responses = [...rows, []].map((calls): Response => ({ text: `Answer, ${this.line()}`, calls }));
    return { verb: "prompt", name, text: `${name}\n${this.line()}`, responses, ...more };
  }

  /** A prompt with an image and a file, which the user steers and after which the model reads. */
  richPrompt(): Prompt {
    const calls = [read(this.file()), read(`missing-${this.#count}.txt`), read(this.file())];
    const prompt = this.prompt([calls], { image: ++this.#count, file: this.line() });
    return withEach(prompt, [{ meanwhile: { verb: "steer", text: `Steer, ${this.line()}` } }]);
  }

  /** A prompt after which the model runs a command that fails, and then asks a question. */
  commandAndQuestion(): Prompt {
    const [command, question] = [`ran${++this.#count}x`, `asked${++this.#count}x`];
    const options = ["Red", "Blue", "Green"].map((label) => ({ label }));
    const others: OtherCall[] = [
      {
        step: harmlessCommand(`echo ${command}; echo last line; exit 47`),
        word: command,
        tells: [command, "last line", "47"],
      },
      {
        step: {
          type: "question",
          questions: [{ question: `Which, ${question}?`, header: "Colour", options }],
        },
        word: question,
        choice: "Blue",
        tells: ["Blue"],
      },
    ];
    return this.promptFor(others);
  }

  /** A prompt after which the model makes each of these calls in a response of its own. */
  promptFor(others: OtherCall[]): Prompt {
    return withEach(
      this.prompt(others.map(() => [])),
      others.map((other) => ({ other })),
    );
  }

  /** Changes the model and then its thought level. */
  picks(): Action[] {
    return (["model", "thought_level"] as const).map((category) => ({
      verb: "pick",
      category,
      choice: this.#choose(),
    }));
  }

  #choose(): number {
    return this.#choices[++this.#count % this.#choices.length] ?? 0;
  }
}

const read = (file_path: string): ToolUse => ({ name: "Read", input: { file_path } });
const mode = (mode: ModeChange["mode"]): ModeChange => ({ verb: "mode", mode });

/** Adds to a prompt's first responses. */
function withEach(prompt: Prompt, additions: Partial<Response>[]): Prompt {
  return {
    ...prompt,
    responses: prompt.responses.map((response, index) => ({ ...response, ...additions[index] })),
  };
}

/** A conversation, its settings and its need for consent must all outlast this action. */
function across(verb: "reload" | "compact" | "fork"): (planner: Planner) => void {
  return (p) => {
    p.add(...p.picks(), p.richPrompt(), { verb }, p.prompt([[p.write("deny"), p.write("allow")]]));
    p.add(verb === "fork" ? { verb: "return" } : { verb: "undo" }, p.prompt());
  };
}

/** Each episode starts and ends in build mode. */
const EPISODES: Record<string, (planner: Planner) => void> = {
  reload: across("reload"),
  compact(p) {
    // Enough turns that a compaction must leave some out.
    p.add(p.prompt(), p.prompt(), p.prompt());
    across("compact")(p);
  },
  fork: across("fork"),
  anotherSession(p) {
    p.add(p.prompt(), { verb: "new" }, ...p.picks(), mode("yolo"), p.prompt([[p.write("deny")]]));
    p.add({ verb: "return" }, p.prompt([[p.write("deny")]]));
  },
  retry(p) {
    p.add(p.prompt(), p.prompt([[read(p.file())]]), ...p.picks(), p.prompt([], { verb: "retry" }));
    p.add({ verb: "reload" }, p.prompt());
  },
  otherTools(p) {
    p.add(p.commandAndQuestion());
  },
  longTexts(p) {
    const prompt = p.prompt([[read(p.file(p.longText()))]], { file: p.longText() });
    p.add({ ...prompt, text: `${prompt.text}\n${p.longText()}` });
  },
  editsAndUndo(p) {
    const [edited, replaced, crlf] = [p.file(), p.file(), p.file(`${p.line()}\r\nonce\r\nlast\r\n`)];
    const first = [
      // The first fails, because its text is in the file twice. So does the second, whose text is not there.
      p.edit("allow", edited, "twice"),
      p.edit("allow", edited, "absent"),
      p.edit("allow", edited, "twice", true),
      p.edit("deny", edited, "once"),
      p.edit("allow", crlf, "once"),
    ];
    const second = [
      p.edit("allow", edited, "once"),
      p.edit("allow", crlf, "last"),
      p.write("allow", replaced),
      p.write("allow", replaced, ""),
    ];
    p.add(p.prompt([[read(edited), read(crlf)], first, [p.write("allow", undefined, "")]]));
    p.add(p.prompt([[read(replaced)], second]), { verb: "undo" });
  },
  usersEdit(p) {
    const path = p.file();
    p.add(p.prompt([[read(path)]]), { verb: "save", path, content: `${p.line()}\nonce\n` });
    p.add(p.prompt([[read(path)], [p.edit("allow", path, "once")]]), { verb: "undo" });
  },
  modes(p) {
    // In these modes ZCode must not ask, so the answers must not matter.
    p.add(mode("edit"), p.prompt([[p.write("deny")]]), mode("plan"), p.prompt([[p.write("allow")]]));
    p.add(mode("build"), p.prompt([[p.write("deny")]]));
  },
  modesInTurn(p) {
    const later = (["build", "edit", "plan"] as const).map((each) => ({ meanwhile: mode(each) }));
    const rows = [[p.write("deny")], [p.write("deny")], [p.write("deny")], [p.write("allow")]];
    p.add(mode("yolo"), withEach(p.prompt(rows), [{}, ...later]), mode("build"));
  },
  alwaysAllow(p) {
    // A rule covers no other file or program, and does not count in plan mode. It stays for the rest of the run.
    const ruled = p.write("always");
    const command = (line: string, word: string, answer: Answer): OtherCall => ({
      step: harmlessCommand(`${line} ${word}`),
      word,
      answer,
      tells: [],
    });
    p.add(p.prompt([[ruled], [p.write("deny")]]));
    p.add(
      p.promptFor([
        command("mkdir", "ruledFolder", "always"),
        command("git config --file denied.txt a.b", "deniedValue", "deny"),
      ]),
    );
    p.add(mode("plan"), p.prompt([[p.write("allow", ruled.input.file_path)]]), mode("build"));
  },
  subagents(p) {
    // In a session of their own, whose conversation is not judged: ZCode may report their ends in several ways.
    const delegate = (...calls: ToolUse[]): Prompt => p.prompt([calls], { verb: "delegate" });
    p.add(
      { verb: "new" },
      ...p.picks(),
      mode("build"),
      delegate(read(p.file()), p.write("deny"), p.write("allow")),
    );
    p.add(mode("edit"), mode("plan"), delegate(p.write("allow")), mode("build"), { verb: "return" });
  },
  stopAtQuestion(p) {
    p.add(p.prompt([[p.write("allow")], [p.write("stop"), p.write("allow")]]), p.prompt());
  },
  stopAtModel(p) {
    const stopped = p.prompt([[read(p.file())], [p.write("allow")]], { stopBefore: 1 });
    p.add(mode("edit"), stopped, p.prompt(), mode("build"));
  },
};

const names = Object.keys(EPISODES);

export const plans: fc.Arbitrary<Plan> = fc
  .record({
    order: fc.shuffledSubarray(names, { minLength: names.length }),
    choices: fc.array(fc.nat(59), { minLength: 31, maxLength: 31 }),
  })
  .map(({ order, choices }) => {
    const planner = new Planner(choices);
    // A fault that needs no special action shows here, and so is not reported as following one.
    const path = planner.file();
    planner.add(
      ...planner.picks(),
      planner.richPrompt(),
      planner.prompt([
        [read(path)],
        [planner.write("deny"), planner.write("allow"), planner.edit("allow", path, "once")],
      ]),
    );
    for (const name of order) EPISODES[name]?.(planner);
    return planner.plan;
  });
