import * as z from "zod";
import { RpcError } from "../errors.ts";
import { factsOf } from "../providers.ts";
import type { Session } from "../state/session.ts";
import { snapshotOf } from "../wire/session-api/snapshot.ts";
import { adoptRuntimeModel, type Method, type Shapes, sessionMethod } from "./method.ts";

function announced(session: Session, reason: string): object {
  session.revise(reason);
  return snapshotOf(session);
}

export function chooseMode(session: Session, mode: string): void {
  const { planEnabled, goal } = session.state;
  if (mode === "plan" && !planEnabled && goal?.status === "active" && session.host.has("plan-is-a-flag"))
    throw new Error("Plan and Goal cannot be active at the same time.");
  session.setMode(mode, "user");
  if (session.host.has("saves-project-mode"))
    session.runtime.store.saveProject(session.state.workspace, { mode: session.mode });
}

const setterOptions = (shapes: Shapes) => ({
  expectedRevision: shapes.count.optional(),
  persistAsWorkspaceLastUsed: z.boolean().optional(),
  runtimeModel: shapes.runtimeModel.optional(),
});

/** A session's settings. Older builds store them only with its next turn. */
export const SETTING_METHODS: Record<string, Method> = {
  "session/setMode": sessionMethod(
    (shapes) => ({ mode: shapes.mode, expectedRevision: shapes.count.optional() }),
    (session, { mode }) => {
      chooseMode(session, mode);
      return announced(session, "mode_changed");
    },
  ),

  "session/setModel": sessionMethod(
    (shapes) => ({ model: shapes.model, ...setterOptions(shapes) }),
    (session, { model, runtimeModel }) => {
      adoptRuntimeModel(session, runtimeModel);
      session.runtime.providers.check(model);
      session.switchModel(model);
      return announced(session, "model_changed");
    },
  ),

  "session/setThoughtLevel": sessionMethod(
    (shapes) => ({ thoughtLevel: shapes.id.optional(), ...setterOptions(shapes) }),
    (session, { thoughtLevel, runtimeModel }) => {
      if (!thoughtLevel) throw new RpcError(-32602, "thoughtLevel is required");
      adoptRuntimeModel(session, runtimeModel);
      const { model } = session.state;
      const selection = model && { ...model, options: { reasoningLevel: thoughtLevel } };
      if (selection) session.runtime.providers.check(selection);
      if (!selection || !factsOf(model).levels.includes(thoughtLevel)) {
        throw new RpcError(-32602, `Unsupported thought level: ${thoughtLevel}`);
      }
      session.switchModel(selection);
      return announced(session, "thought_level_changed");
    },
  ),

  "session/updateRuntimeModelConfig": sessionMethod(
    (shapes) => ({ runtimeModel: shapes.runtimeModel, applyModelSelection: z.boolean().optional() }),
    (session, { runtimeModel, applyModelSelection = true }) => {
      const model = applyModelSelection ? runtimeModel.model : (session.state.model ?? runtimeModel.model);
      adoptRuntimeModel(session, { ...runtimeModel, model });
      session.revise("model_changed");
      return { sessionId: session.id, appliedModelRuntimeRevision: runtimeModel.revision, changed: true };
    },
  ),
};
