import { isDeepStrictEqual } from "node:util";
import { ERRORS } from "../../messages/errors.ts";
import { NOTICES } from "../../messages/notices.ts";
import { withOffered } from "../client/providers.ts";
import type { SessionClient } from "../client/session-client.ts";
import type { Opened } from "../client/sessions.ts";
import { type ErrorKind, hasKind, ZCodeError } from "../errors.ts";
import { type Model, type ModelRef, modelName, type Settings } from "../vocabulary.ts";

const UNASKING_MODES = ["yolo", "guarded"];

/** The errors after which the session is still there. */
const REFUSALS: ErrorKind[] = ["rejected", "unsupported", "busy", "unknown"];

/** A loaded session's mode, model and thought level. Each change is read back. */
export class SessionSettings {
  private readonly client: SessionClient;
  /** Added to each change of model or level. */
  private readonly saving: { persistAsWorkspaceLastUsed?: false };
  private readonly isDelegated: boolean;
  private last: Settings;
  /** On some builds plan is a flag over another mode, and settings show only that other mode. */
  private planFlag = false;
  /** Resolves when every change that the client has asked for so far is over. */
  changes: Promise<void> = Promise.resolve();
  /** Hears each report from ZCode, changed or not. */
  listener: (settings: Settings) => void = () => {};

  constructor(client: SessionClient, loaded: Settings, isDelegated = false) {
    this.saving = isDelegated ? { persistAsWorkspaceLastUsed: false } : {};
    this.isDelegated = isDelegated;
    this.client = client;
    this.last = loaded;
  }

  get current(): Settings {
    return this.planFlag ? { ...this.last, mode: "plan" } : this.last;
  }

  reported(settings: Settings): void {
    // Only the reply that opens a session lists every model.
    const known = new Set(this.last.models.map(({ ref }) => modelName(ref)));
    const added = withOffered(this.client.backend, settings).models.filter(
      ({ ref }) => !known.has(modelName(ref)),
    );
    // The same list if it can be, which makes the comparison after every turn quick.
    const models = added.length > 0 ? [...this.last.models, ...added] : this.last.models;
    this.last = { ...settings, modes: this.last.modes, models };
    if (settings.mode === "plan") this.planFlag = false;
    this.listener(this.current);
  }

  offerModes(modes: string[]): void {
    this.last = { ...this.last, modes };
  }

  modeChanged(mode: string): void {
    this.planFlag = mode === "plan";
    if (!this.planFlag) this.last = { ...this.last, mode };
    this.listener(this.current);
  }

  /**
   * Makes a freshly loaded session as desired, setting only what differs: ZCode saves each change.
   * With `warn`, a setting that ZCode refuses stays as it is, and is no error.
   */
  async restore({ snapshot, desired, isNew }: Opened, warn?: (text: string) => void): Promise<void> {
    const { mode, model, thoughtLevel } = desired;
    const attempt = (setting: string, change: () => Promise<unknown>): Promise<unknown> =>
      change().catch((error) => {
        if (!warn || !REFUSALS.some((kind) => hasKind(error, kind))) throw error;
        warn(NOTICES.notRestored(setting, error.message));
      });
    if (isNew && mode === "plan" && this.last.mode !== "plan")
      this.planFlag = await this.client.hasPlanFlag();
    // A resume keeps the plan flag only if there is no answer. No read shows it, so the mode is then set either way.
    const isAnswered = snapshot.messages.some(({ role }) => role === "assistant");
    const isUncertain = !isNew && !isAnswered && !this.isDelegated && (await this.client.hasPlanFlag());
    if (isUncertain || (mode && mode !== this.current.mode))
      await attempt(NOTICES.mode(), () => this.restoreMode(mode ?? this.last.mode, warn));
    if (model && !isDeepStrictEqual(this.findModel(model).ref, this.last.model))
      await attempt(NOTICES.model(), () => this.setModel(model));
    if (thoughtLevel && thoughtLevel !== this.last.thoughtLevel && this.offersLevel(thoughtLevel))
      await attempt(NOTICES.thoughtLevel(), () => this.setThoughtLevel(thoughtLevel));
  }

  async setMode(mode: string): Promise<unknown> {
    // Over a mode that asks nothing, plan would let MCP tools run unasked.
    if (mode === "plan" && UNASKING_MODES.includes(this.last.mode)) await this.setMode("build");
    const reply = await this.client.call("session/setMode", { mode });
    const settings = await this.client.settingsAfter(reply);
    this.planFlag = mode === "plan";
    this.reported(settings);
    assertApplied(NOTICES.mode(), mode, this.current.mode);
    return reply;
  }

  /** Takes `provider/model`, a bare model id, or a reference. */
  async setModel(wanted: string | ModelRef, level?: string): Promise<unknown> {
    const model = this.findModel(wanted);
    const reply = await this.client.setModel(
      { ...model, defaultLevel: level ?? model.defaultLevel },
      this.saving,
    );
    this.reported(await this.client.settingsAfter(reply));
    assertApplied(NOTICES.model(), modelName(model.ref), this.last.model && modelName(this.last.model));
    return reply;
  }

  async setThoughtLevel(thoughtLevel: string): Promise<unknown> {
    const reply = await this.client
      .call(
        "session/setThoughtLevel",
        { thoughtLevel, ...this.saving },
        { optional: Object.keys(this.saving) },
      )
      .catch((error) => {
        // ZCode calls a level that the model lacks an internal error.
        if (!hasKind(error, "unknown") || this.offersLevel(thoughtLevel)) throw error;
        const levels = this.last.thoughtLevels.map(({ value }) => value).join(", ") || "none";
        throw new ZCodeError("rejected", ERRORS.noLevel(JSON.stringify(thoughtLevel), levels));
      });
    this.reported(await this.client.settingsAfter(reply));
    assertApplied(NOTICES.thoughtLevel(), thoughtLevel, this.last.thoughtLevel);
    return reply;
  }

  /** ZCode takes a goal in plan mode, but does not enter plan mode while one is active. */
  private async restoreMode(mode: string, warn?: (text: string) => void): Promise<void> {
    try {
      await this.setMode(mode);
    } catch (error) {
      if (!/plan and goal/i.test(String(error))) throw error;
      await this.client.call("session/goal", { action: "pause" });
      warn?.(NOTICES.goalPaused());
      await this.setMode(mode);
    }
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
      (namesakes.length === 1 ? namesakes[0] : undefined);
    if (listed) return listed;
    // A provider added since the session opened is not listed, and ZCode will judge it.
    if (typeof wanted !== "string") return { ref: wanted, label: wanted.modelId };
    // A guess between providers would decide whose key is billed.
    const [problem, choices] =
      namesakes.length > 0 ? [ERRORS.sharedModel, namesakes] : [ERRORS.noModel, models];
    const names = choices.map(({ ref }) => modelName(ref)).join(", ");
    throw new ZCodeError("rejected", problem(JSON.stringify(name), names));
  }
}

function assertApplied(setting: string, wanted: string, actual: string | undefined): void {
  if (actual === wanted) return;
  throw new ZCodeError("rejected", ERRORS.notApplied(setting, wanted, actual ?? "unset"));
}
