// The routes of Zed's cloud API, and the guards in front of them.
import type { HttpBindings } from "@hono/node-server";
import { Hono, type MiddlewareHandler } from "hono";
import { bodyLimit } from "hono/body-limit";
import { HTTPException } from "hono/http-exception";
import * as z from "zod";
import { ACCOUNT, USER_ID } from "./account.ts";
import { listModels, type Model } from "./models.ts";
import { type RelayOptions, relay } from "./relay.ts";
import { type SignInOptions, signInPages } from "./sign-in.ts";
import type { Tokens } from "./tokens.ts";

const MAX_BODY_MIB = 32;

const Completion = z.object({ provider: z.string(), model: z.string(), provider_request: z.looseObject({}) });

interface GatewayOptions extends SignInOptions, Pick<RelayOptions, "http" | "log"> {
  /** The first is the default. */
  models: Model[];
  llm: Tokens;
}

type Env = { Bindings: HttpBindings };

function refuse(status: 400 | 401 | 403 | 404 | 413, message: string): never {
  throw new HTTPException(status, { message });
}

/** A web page can reach loopback: by a name that it points there (Host), or from its own site (Origin). */
const localOnly: MiddlewareHandler<Env> = (c, next) => {
  const { host, origin } = c.req.header();
  const port = c.env.incoming.socket.localPort;
  if (host !== `127.0.0.1:${port}` && host !== `localhost:${port}`) {
    refuse(403, `Address the gateway as http://127.0.0.1:${port}.`);
  }
  if (origin !== undefined && origin !== `http://${host}`)
    refuse(403, "Other sites may not use the gateway.");
  c.header(
    "content-security-policy",
    "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'",
  );
  return next();
};

function needsToken(scheme: string, tokens: Tokens, refusalHeader?: string): MiddlewareHandler {
  return (c, next) => {
    const [given, token = ""] = c.req.header("authorization")?.split(" ") ?? [];
    if (given === scheme && tokens.accepts(token)) return next();
    if (refusalHeader) c.header(refusalHeader, "true");
    refuse(401, "The token is missing, unknown or expired. Choose Sign In in Zed.");
  };
}

export function createGateway({ models, llm, http, log, ...signIn }: GatewayOptions): Hono<Env> {
  const signedIn = needsToken(String(USER_ID), signIn.access);
  // Without this header an older Zed keeps a dead token instead of fetching another.
  const mayCallModels = needsToken("Bearer", llm, "x-zed-expired-token");
  const limited = bodyLimit({
    maxSize: MAX_BODY_MIB * 2 ** 20,
    onError: () => refuse(413, `The request is over the limit of ${MAX_BODY_MIB} MiB. Start a new thread.`),
  });

  return new Hono<Env>()
    .use(localOnly)
    .route("/", signInPages(signIn))
    .get("/client/users/me", signedIn, (c) => c.json(ACCOUNT))
    .post("/client/llm_tokens", signedIn, (c) => c.json({ token: llm.issue() }))
    .get("/models", mayCallModels, (c) => c.json(listModels(models)))
    .post("/completions", mayCallModels, limited, async (c) => {
      const body =
        Completion.safeParse(await c.req.json().catch(() => undefined)).data ??
        refuse(400, "The body must be a JSON object with provider, model and provider_request.");
      const model =
        models.find(({ id, upstream }) => id === body.model && upstream.format === body.provider) ??
        refuse(
          400,
          `The gateway has no ${body.provider} model ${body.model}. Restart Zed to refresh the list.`,
        );
      const lines = relay(model, body.provider_request, {
        signal: c.req.raw.signal,
        announceEnd: c.req.header("x-zed-client-supports-stream-ended-request-completion-status") === "true",
        http,
        log,
      });
      return c.body(ReadableStream.from(lines), 200, {
        "content-type": "application/x-ndjson",
        "x-zed-server-supports-status-messages": "true",
      });
    })
    .notFound(() => refuse(404, "The gateway serves only sign-in, models and completions."))
    .onError((error, c) => {
      const status = error instanceof HTTPException ? error.status : 500;
      if (status === 500) log(error.message);
      return c.json({ code: `http_${status}`, message: error.message }, status);
    });
}
