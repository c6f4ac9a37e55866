// The ways in which a client can get the user a provider, see it, and sign out.
import { isDeepStrictEqual } from "node:util";
import type {
  AgentContext,
  AuthMethod,
  AuthStatusResponse,
  ClientCapabilities,
} from "@agentclientprotocol/sdk";
import type { Engine } from "../core/engine.ts";
import { Failure } from "../core/failure.ts";
import { AUTH } from "../messages/auth.ts";

const RETRY_METHOD = "zcode";
const SETUP_METHOD = "setup";
/** Added to the bridge's own command line, it runs `zcode-agent-help setup` in the bridge's place. */
const SETUP_FLAG = "--setup";

/** The user's API keys, as the files and variables have them now. */
export interface Keys {
  /** The providers, the default first. `problem` is set if no session could start. */
  read(): { providers: { name: string; origin: string }[]; problem?: string };
  /** Removes those that `setup` stored, and no others. False if there were none. */
  removeStored(): Promise<boolean>;
}

export function authMethods(capabilities: ClientCapabilities | undefined): AuthMethod[] {
  const retry = { id: RETRY_METHOD, name: AUTH.retry(), description: AUTH.aboutRetry() };
  const setup = { id: SETUP_METHOD, name: AUTH.setup(), description: AUTH.aboutSetup() };
  if (capabilities?.auth?.terminal) return [{ ...setup, type: "terminal", args: [SETUP_FLAG] }, retry];
  if (capabilities?._meta?.["terminal-auth"] !== true) return [retry];
  // Editors from before terminal methods were part of ACP take the whole command.
  const command = {
    label: setup.name,
    command: process.execPath,
    args: [...process.argv.slice(1), SETUP_FLAG],
  };
  return [{ ...setup, _meta: { "terminal-auth": command } }, retry];
}

/** One connection's sign-in. */
export class Auth {
  private readonly client: AgentContext;
  private readonly engine: Engine;
  private readonly keys: Keys;
  /** Set while a provider has refused the keys that the running ZCode holds. */
  private isKeyRefused = false;
  /** The status that the client holds. One that never asked for it is sent no updates. */
  private reported: AuthStatusResponse | undefined;

  constructor(client: AgentContext, engine: Engine, keys: Keys) {
    this.client = client;
    this.engine = engine;
    this.keys = keys;
  }

  async authenticate(methodId: string): Promise<void> {
    if (methodId !== RETRY_METHOD && methodId !== SETUP_METHOD)
      throw new Failure("invalid", `There is no such methodId. Use "${RETRY_METHOD}".`);
    this.refresh();
    await this.engine.checkCredentials();
  }

  status(): AuthStatusResponse {
    this.reported = this.readStatus();
    return this.reported;
  }

  async logout(): Promise<void> {
    if (await this.keys.removeStored()) {
      // The running ZCode holds a copy of the keys.
      this.engine.cancelAll();
      this.engine.restart();
      this.isKeyRefused = false;
    }
    this.announce();
  }

  /** Takes note of how a prompt ended: with this failure, or with an answer. */
  notePrompt(failure?: unknown): void {
    const isRefused = failure instanceof Failure && failure.kind === "auth";
    if (isRefused === this.isKeyRefused || (failure && !isRefused)) return;
    this.isKeyRefused = isRefused;
    this.announce();
  }

  /** After terminal auth a client simply tries again, and ZCode still has the key that was refused. */
  refresh(): void {
    if (this.isKeyRefused && this.engine.reloadKeys()) this.isKeyRefused = false;
    if (this.reported?.state === "unauthenticated") this.announce();
  }

  private readStatus(): AuthStatusResponse {
    const { providers, problem } = this.keys.read();
    const isRefused = this.isKeyRefused && !this.engine.options.haveKeysChanged?.();
    return {
      state: problem || isRefused ? "unauthenticated" : "authenticated",
      accounts: providers.map(({ name, origin }, index) => ({
        label: name,
        description: AUTH.keyFrom(origin),
        active: index === 0 && !problem,
      })),
    };
  }

  private announce(): void {
    const { reported } = this;
    if (!reported || isDeepStrictEqual(reported, this.status())) return;
    this.client.notify("auth/status_update", this.reported as AuthStatusResponse).catch(() => {});
  }
}
