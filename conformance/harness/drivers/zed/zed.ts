// Plays Zed and its browser against the gateway. Each HTTP exchange becomes a request and a reply frame
// whose id says what it was for, and what a provider received carries the same id.
import { generateKeyPairSync, type KeyPairKeyObjectResult, privateDecrypt } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { request as httpRequest, type IncomingMessage } from "node:http";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import type { Frame, Json } from "../../../model/transcript.ts";
import { type Peer, type Stage, Stopped } from "../stage.ts";
import { DIALECTS } from "./dialects.ts";
import { keyOf, type Plan, PROVIDER_NAMES, PROVIDERS, serveProviders, type Visit } from "./providers.ts";

export const PROMPT = "Say it, 请";
export const STREAM_ENDED_HEADER = "x-zed-client-supports-stream-ended-request-completion-status";
/** A provider that has sent nothing for this long is being held back. A slow machine only ends the wait early. */
const STALL_MS = 250;

const VARIABLES = {
  anthropic: ["ANTHROPIC_BASE_URL", "ANTHROPIC_API_KEY"],
  openai: ["OPENAI_BASE_URL", "OPENAI_API_KEY"],
  google: ["GOOGLE_GEMINI_BASE_URL", "GEMINI_API_KEY"],
  xai: ["XAI_BASE_URL", "XAI_API_KEY"],
  ollama: ["OLLAMA_BASE_URL"],
  lmstudio: ["LMSTUDIO_BASE_URL"],
};
const ZCODE_APIS = {
  "zcode-messages": "anthropic-messages",
  "zcode-responses": "openai-responses",
  "zcode-chat": "openai-chat-completions",
};

interface Call {
  headers?: Record<string, string>;
  body?: string;
  plan?: Plan;
}

// Made once, since it takes longer than a whole scenario.
let zedKeys: KeyPairKeyObjectResult | undefined;

function writeProviderFile(home: string, url: string): void {
  const providerRules = Object.entries(ZCODE_APIS).map(([providerId, type]) => ({
    providerId,
    config: {
      access: { type: "api-key", apiKey: keyOf(providerId) },
      api: { type, baseUrl: `${url}/${providerId}` },
      personalModelIds: ["m"],
    },
  }));
  const folder = join(home, ".zcode", "v2");
  mkdirSync(folder, { recursive: true });
  const content = { schemaVersion: 1, config: { providerConfigRules: { providerRules } } };
  writeFileSync(join(folder, "provider_config.json"), JSON.stringify(content));
}

export class Zed {
  url = "";
  accessToken = "";
  llmToken = "";
  visit?: Visit;
  private readonly stage: Stage;
  /** Where it waits for its token. */
  private readonly port: number;
  private gateway?: Peer;

  constructor(stage: Stage, port: number) {
    this.stage = stage;
    this.port = port;
  }

  /** Starts the gateway, or starts it again, with every upstream at `providersUrl`. */
  async start(providersUrl: string, options: string[] = []): Promise<void> {
    await this.stop();
    const env: Record<string, string> = {};
    const models = Object.entries(VARIABLES).flatMap(([name, [url, key]]) => {
      env[url as string] = `${providersUrl}/${name}`;
      if (key) env[key] = keyOf(name);
      return ["--model", `${name}/m`];
    });
    writeProviderFile(this.stage.home, providersUrl);
    this.gateway = this.stage.launch([...this.stage.commands.zed, "--port", "0", ...models, ...options], {
      env,
    });
    this.url = await this.printed("address", /"server_url": "(http:\/\/127\.0\.0\.1:\d+)"/);
  }

  async stop(): Promise<void> {
    this.gateway?.kill("SIGTERM");
    await this.stage.wait("exit of the gateway", Promise.resolve(this.gateway?.exited));
  }

  private async printed(what: string, pattern: RegExp): Promise<string> {
    const found = ({ link, text }: Frame): string | undefined =>
      link === this.gateway?.link ? text?.match(pattern)?.[1] : undefined;
    return found(await this.stage.frame(`${what} from the gateway`, (frame) => !!found(frame))) as string;
  }

  private async open(
    id: string,
    route: string,
    { headers = {}, body, plan }: Call,
  ): Promise<IncomingMessage> {
    const [method, path] = route.split(" ");
    this.stage.record("client", "bridge", { id, method: route, params: { headers, plan } });
    const request = httpRequest(`${this.url}${path}`, { method, headers, agent: false });
    request.on("error", () => {}).end(body);
    const [response] = await this.expect(`answer to "${id}"`, once(request, "response"));
    return response;
  }

  /** A broken connection is the gateway's fault, as a hang is. */
  private expect<T>(what: string, promise: Promise<T>): Promise<T> {
    const reasoned = promise.catch(({ message }: Error) =>
      Promise.reject(new Stopped(`no ${what}: ${message}`)),
    );
    return this.stage.wait(what, reasoned);
  }

  async call(id: string, route: string, call: Call = {}): Promise<Json> {
    const response = await this.open(id, route, call);
    const body = await this.expect(`end of the answer to "${id}"`, text(response));
    const { date, ...headers } = response.headers;
    const result = { status: response.statusCode, body, headers };
    this.stage.record("bridge", "client", { id, result });
    return result;
  }

  /** The route that Zed opens in the browser. */
  signInLink(): string {
    zedKeys ??= generateKeyPairSync("rsa", { modulusLength: 2048 });
    const key = zedKeys.publicKey.export({ format: "der", type: "pkcs1" }).toString("base64url");
    return `/native_app_signin?native_app_port=${this.port}&native_app_public_key=${key}`;
  }

  /** The consent form, filled in from the gateway's terminal. */
  async consent(): Promise<Required<Pick<Call, "headers" | "body">>> {
    const code = await this.printed("sign-in code", /^Sign-in code.* (\w+)$/);
    const headers = { origin: this.url, "content-type": "application/x-www-form-urlencoded" };
    return { headers, body: `code=${code}` };
  }

  async signIn(): Promise<void> {
    const { headers } = await this.call("consent: given", `POST ${this.signInLink()}`, await this.consent());
    try {
      const sealed = Buffer.from(
        new URL(headers.location).searchParams.get("access_token") ?? "",
        "base64url",
      );
      const key = (zedKeys as KeyPairKeyObjectResult).privateKey;
      this.accessToken = privateDecrypt({ key, oaepHash: "sha256" }, sealed).toString();
    } catch {
      throw new Stopped("sign-in gave no token that Zed can decrypt");
    }
    await this.renewToken();
  }

  asUser(): Call {
    return { headers: { authorization: `1 ${this.accessToken}`, "content-type": "application/json" } };
  }

  withToken(headers: Record<string, string> = {}): Call {
    return { headers: { authorization: `Bearer ${this.llmToken}`, ...headers } };
  }

  async renewToken(): Promise<void> {
    const { body } = await this.call("token", "POST /client/llm_tokens", this.asUser());
    this.llmToken = body.match(/"token": ?"(.+?)"/)?.[1] ?? "";
  }

  /** Makes the providers follow the plan, and returns the completion to post. */
  private completion(id: string, plan: Plan, headers: Call["headers"], onClose = (): void => {}): Call {
    const onRequest = (method: string, params: Json): void =>
      this.stage.record("bridge", "model", { id, method, params });
    this.visit = { plan, onRequest, onClose, sentBytes: 0 };
    const [provider, model] = [PROVIDERS[plan.provider].format, `${plan.provider}/m`];
    const body = JSON.stringify({
      provider,
      model,
      provider_request: DIALECTS[provider].request(model, PROMPT),
    });
    const supported = { "x-zed-client-supports-status-messages": "true", [STREAM_ENDED_HEADER]: "true" };
    return { ...this.withToken({ ...supported, ...headers }), body, plan };
  }

  async complete(id: string, plan: Plan, headers?: Call["headers"]): Promise<void> {
    await this.call(id, "POST /completions?", this.completion(id, plan, headers));
  }

  /** Asks for a reply, reads none of it, and hangs up once the provider has gone quiet. */
  async abandon(id: string, plan: Plan): Promise<void> {
    let call: Call = {};
    const closed = new Promise<void>((resolve) => {
      call = this.completion(id, plan, {}, resolve);
    });
    const visit = this.visit as Visit;
    const response = await this.open(id, "POST /completions?", call);
    await this.stage.frame("call to the provider", ({ to, message }) => to === "model" && message.id === id);
    for (let before = -1; before !== visit.sentBytes; await sleep(STALL_MS)) before = visit.sentBytes;
    const { sentBytes } = visit;
    this.stage.note(id, { sentBytes, released: false });
    response.destroy();
    await this.stage.wait("hang-up at the provider", closed);
    this.stage.note(id, { sentBytes, released: true });
  }
}

/** Runs `act` with mock providers up and the gateway started. `restart` starts the gateway anew. */
export async function withZed(
  stage: Stage,
  options: string[],
  act: (zed: Zed, restart: () => Promise<void>) => Promise<void>,
): Promise<void> {
  for (const name of PROVIDER_NAMES) stage.plant(keyOf(name));
  const waiting = createServer((socket) => socket.destroy()).listen(0, "127.0.0.1");
  await once(waiting, "listening");
  const zed = new Zed(stage, (waiting.address() as AddressInfo).port);
  const providers = await serveProviders(() => zed.visit as Visit);
  const start = (): Promise<void> => zed.start(providers.url, options);
  try {
    await start();
    await act(zed, start);
    await zed.stop();
  } finally {
    providers.close();
    waiting.close();
  }
}
