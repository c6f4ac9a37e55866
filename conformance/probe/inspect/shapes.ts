// The shapes in ZCode's side of some traffic, and which of them other traffic lacks. Values do not count.
import {
  callName,
  eventsIn,
  type Frame,
  isObject,
  isReply,
  isRequest,
  type RecordedProcess,
  type RowChange,
  rowChangesIn,
  type SessionEvent,
  type StoredMessage,
  saidByZCode,
  textOf,
  tracksOf,
} from "../../../fake-zcode/index.ts";

export interface Shapes {
  /** Each kind of frame, event or row change, with the types seen at each of its fields. */
  kinds: Map<string, Map<string, Set<string>>>;
  /** Kinds in the order that they came, with nothing missing in between. */
  runs: string[][];
}

export interface Difference {
  /** Of a field or a type, the `subject` is a kind. */
  what: "method" | "event" | "field" | "type" | "ordering";
  subject: string;
  detail?: string;
}

export interface Agreement {
  total: number;
  matched: number;
  /** A field is left out if its parent is there, though it counts. */
  differences: Difference[];
  /** Fields that only the other traffic has, in kinds that both have. */
  surplus: Difference[];
}

/** The keys of these objects are a user's data, or depend on the machine. */
export const OPAQUE = /^(input|tools|answers|(request|response)?[hH]eaders|inputSchema|schema|env)$/;
const EVENT = "event ";

const typeOf = (value: unknown): string =>
  value === null ? "null" : Array.isArray(value) ? "array" : typeof value;
const joined = (...parts: unknown[]): string => parts.filter((part) => typeof part === "string").join(":");
const eventKind = ({ type, payload }: SessionEvent): string =>
  EVENT + joined(type, payload?.kind ?? payload?.type);
const changeKind = ({ op, row }: RowChange): string => `${EVENT}v4 ${joined(op, row?.kind)}`;

function frameKind(frame: Frame, request: Frame | undefined): string {
  if (!isReply(frame)) {
    const { kind, reason } = frame.params ?? {};
    return joined(
      frame.method ?? frame.type,
      frame.method === "state.updated" ? reason : isRequest(frame) || kind,
    );
  }
  const subject = request && callName(request);
  return `${frame.error ? `error ${frame.error.code}` : "reply"} to ${subject || "a bad line"}`;
}

export function shapesOf(
  processes: RecordedProcess[],
  { dialogues, turns, exchanges } = tracksOf(processes),
): Shapes {
  const shapes: Shapes = { kinds: new Map(), runs: [] };
  const note = (kind: string, value: unknown, inner = new Set<unknown>()): void => {
    const fields = shapes.kinds.get(kind) ?? new Map<string, Set<string>>();
    shapes.kinds.set(kind, fields);
    const walk = (item: unknown, path: string, key: string): void => {
      if (inner.has(item)) return;
      if (path) fields.set(path, (fields.get(path) ?? new Set()).add(typeOf(item)));
      if (Array.isArray(item)) for (const each of item) walk(each, `${path}[${itemKind(each)}]`, "");
      else if (isObject(item) && !OPAQUE.test(key))
        for (const [name, child] of Object.entries(item)) walk(child, path ? `${path}.${name}` : name, name);
    };
    walk(value, "", "");
  };

  const requests = new Map(
    dialogues.flatMap((dialogue) => dialogue.exchanges.map(({ request, reply }) => [reply, request])),
  );
  for (const frame of processes.flatMap(saidByZCode)) {
    const [events, changes] = [eventsIn(frame), rowChangesIn(frame)];
    for (const event of events) note(eventKind(event), event);
    for (const change of changes) note(changeKind(change), change);
    // A reply to an unknown request cannot be asked for again.
    if (events[0] === frame || (isReply(frame) && !requests.has(frame))) continue;
    const { id: _, ...rest } = frame;
    note(frameKind(frame, requests.get(frame)), rest, new Set([...events, ...changes]));
  }

  for (const { frames } of turns) {
    let lastSeq = Number.NaN;
    for (const event of frames.flatMap(eventsIn)) {
      if (event.seq !== lastSeq + 1) shapes.runs.push([]);
      shapes.runs.at(-1)?.push(eventKind(event));
      lastSeq = Number(event.seq);
    }
    // How state patches are merged depends on timing.
    shapes.runs.push(
      frames
        .flatMap(rowChangesIn)
        .filter(({ op }) => op !== "state.updated")
        .map(changeKind),
    );
  }
  for (const { steps, request } of [...turns, ...exchanges]) {
    const own = steps.filter((step) =>
      step.kind === "say" ? isRequest(step.frame) : "request" in step && step.request === request,
    );
    shapes.runs.push(own.map(({ frame }) => frameKind(frame, request)));
  }
  return shapes;
}

/** Items of one list differ in shape by their role or type. */
function itemKind(item: StoredMessage | null): string {
  return textOf(item?.info?.role ?? item?.type ?? item?.kind) ?? "";
}

/** Which kind directly follows which, among the kinds that the other traffic has too. */
function orderings({ runs }: Shapes, other: Shapes): Set<string> {
  return new Set(
    runs.flatMap((run) =>
      run
        .filter((kind) => other.kinds.has(kind))
        .map((kind) => kind.replace(EVENT, ""))
        .flatMap((kind, index, all) =>
          index > 0 && kind !== all[index - 1] ? `${all[index - 1]}, then ${kind}` : [],
        ),
    ),
  );
}

function missingFields(one: Shapes, other: Shapes): Difference[] {
  return [...one.kinds].flatMap(([kind, fields]) => {
    const others = other.kinds.get(kind);
    return [...fields.keys()].flatMap((path): Difference | [] => {
      const parent = path.replace(/(^|\.)[^.[]*$|\[[^[]*\]$/, "");
      const isTopmost = others && !others.has(path) && (parent === "" || others.has(parent));
      return isTopmost ? { what: "field", subject: kind.replace(EVENT, ""), detail: path } : [];
    });
  });
}

/** How much of the file's shapes the fake produced. Each kind, each type of a field and each ordering counts once. */
export function compareShapes(file: Shapes, fake: Shapes): Agreement {
  const differences = missingFields(file, fake);
  const found: boolean[] = [];
  for (const [kind, fields] of file.kinds) {
    const subject = kind.replace(EVENT, "");
    const fakes = fake.kinds.get(kind);
    found.push(fakes !== undefined);
    if (!fakes) differences.push({ what: kind.startsWith(EVENT) ? "event" : "method", subject });
    for (const [path, types] of fields) {
      const made = fakes?.get(path);
      for (const type of types) {
        found.push(made?.has(type) === true);
        if (made && !made.has(type))
          differences.push({
            what: "type",
            subject,
            detail: `${path} is ${type}, not ${[...made].join(" or ")}`,
          });
      }
    }
  }
  const produced = orderings(fake, file);
  for (const subject of orderings(file, fake)) {
    found.push(produced.has(subject));
    if (!produced.has(subject)) differences.push({ what: "ordering", subject });
  }
  return {
    total: found.length,
    matched: found.filter(Boolean).length,
    differences,
    surplus: missingFields(fake, file),
  };
}
