import { isDeepStrictEqual } from "node:util";
import type { Link } from "../zcode/link.ts";
import type { Model, ModelRef, Settings } from "../zcode/vocabulary.ts";
import { Failure } from "./failure.ts";

export function modelName({ providerId, modelId }: ModelRef): string {
  return `${providerId}/${modelId}`;
}

export interface Wishes {
  mode?: string;
  model?: ModelRef;
  thoughtLevel?: string;
}

/** A session's mode, model and thought level. Each change is read back, and outlives a restart. */
export class SettingsKeeper {
  private last: Settings = { mode: "build", models: [], thoughtLevels: [] };
  /** On some builds plan is a flag over another mode, and settings show only that other mode. */
  private planFlag = false;
  private announced: Settings | undefined;
  private isRestoring = false;
  private readonly announce: (settings: Settings, previous: Settings) => void;

  constructor(announce: SettingsKeeper["announce"]) {
    this.announce = announce;
  }

  get current(): Settings {
    return this.planFlag ? { ...this.last, mode: "plan" } : this.last;
  }

  /** What a new process has to be told, even after an attempt that failed halfway. */
  get kept(): Wishes {
    if (!this.announced) return {};
    const { mode, model, thoughtLevel } = this.announced;
    return { mode, model, thoughtLevel };
  }

  reported(settings: Settings): void {
    // Only the reply that opens a session lists every model.
    const known = new Set(this.last.models.map(({ ref }) => modelName(ref)));
    const added = settings.models.filter(({ ref }) => !known.has(modelName(ref)));
    this.last = { ...settings, models: [...this.last.models, ...added] };
    if (settings.mode === "plan") this.planFlag = false;
    this.publish();
  }

  modeChanged(mode: string): void {
    this.planFlag = mode === "plan";
    if (!this.planFlag) this.last = { ...this.last, mode };
    this.publish();
  }

  /** Makes a freshly loaded session match the wishes, setting only what differs: ZCode saves each change. */
  async restore(link: Link, loaded: Settings, wishes: Wishes, createdAsWished: boolean): Promise<void> {
    this.isRestoring = true;
    try {
      this.last = loaded;
      this.planFlag =
        createdAsWished && wishes.mode === "plan" && loaded.mode !== "plan" && (await link.hasPlanFlag());
      const { mode, model, thoughtLevel } = wishes;
      if (mode && mode !== this.current.mode) await this.setMode(link, mode);
      if (model && !isDeepStrictEqual(model, this.last.model)) await this.setModel(link, model);
      if (thoughtLevel && thoughtLevel !== this.last.thoughtLevel && this.offersLevel(thoughtLevel)) {
        await this.setThoughtLevel(link, thoughtLevel);
      }
    } finally {
      this.isRestoring = false;
    }
    this.publish();
  }

  async setMode(link: Link, mode: string): Promise<unknown> {
    const reply = await link.call("session/setMode", { mode });
    const settings = await link.settingsAfter(reply);
    this.planFlag = mode === "plan";
    this.reported(settings);
    expect("mode", mode, this.current.mode);
    return reply;
  }

  /** Takes `provider/model`, a bare model id, or a reference. */
  async setModel(link: Link, wanted: string | ModelRef, level?: string): Promise<unknown> {
    const model = this.findModel(wanted);
    const reply = await link.setModel({ ...model, defaultLevel: level ?? model.defaultLevel });
    this.reported(await link.settingsAfter(reply));
    expect("model", modelName(model.ref), this.last.model && modelName(this.last.model));
    return reply;
  }

  async setThoughtLevel(link: Link, thoughtLevel: string): Promise<unknown> {
    const reply = await link.call("session/setThoughtLevel", { thoughtLevel });
    this.reported(await link.settingsAfter(reply));
    expect("thought level", thoughtLevel, this.last.thoughtLevel);
    return reply;
  }

  private offersLevel(level: string): boolean {
    return this.last.thoughtLevels.some(({ value }) => value === level);
  }

  private findModel(wanted: string | ModelRef): Model {
    const { models, model: current } = this.last;
    const name = typeof wanted === "string" ? wanted : modelName(wanted);
    const namesakes = models.filter(({ ref }) => ref.modelId === name);
    const listed =
      models.find(({ ref }) => modelName(ref) === name) ??
      namesakes.find(({ ref }) => ref.providerId === current?.providerId) ??
      namesakes[0];
    if (listed) return listed;
    // A provider added since the session opened is not listed, and ZCode will judge it.
    if (typeof wanted !== "string") return { ref: wanted, label: wanted.modelId };
    const choices = models.map(({ ref }) => modelName(ref)).join(", ");
    throw new Failure("rejected", `ZCode has no model ${JSON.stringify(name)}. Choose from: ${choices}.`);
  }

  private publish(): void {
    if (this.isRestoring) return;
    const { announced, current } = this;
    this.announced = current;
    if (announced && !isDeepStrictEqual(announced, current)) this.announce(current, announced);
  }
}

function expect(setting: string, wanted: string, actual: string | undefined): void {
  if (actual === wanted) return;
  throw new Failure(
    "rejected",
    `ZCode did not apply the ${setting} ${wanted}: it is still ${actual ?? "unset"}.`,
  );
}
