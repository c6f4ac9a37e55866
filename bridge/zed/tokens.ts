// The gateway's secrets. Each is random, kept only as a hash, and compared in constant time.
import { createHash, randomBytes, timingSafeEqual } from "node:crypto";
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import * as z from "zod";
import { writeAtomically } from "../wire/atomic-write.ts";

/** Zed signs in at every start where it has no keyring, so the oldest tokens make way. */
const MAX_TOKENS = 100;

export const State = z.object({
  formatVersion: z.literal(1),
  accessTokenHashes: z.array(z.hash("sha256")).describe("The SHA-256 hashes of the last 100 sign-ins."),
});

export function hash(secret: string): string {
  return createHash("sha256").update(secret).digest("hex");
}

export function matches(secret: string, hashes: string[]): boolean {
  const given = Buffer.from(hash(secret));
  return hashes.some((known) => timingSafeEqual(Buffer.from(known), given));
}

export interface Tokens {
  issue(): string;
  accepts(token: string): boolean;
}

function newToken(): string {
  return randomBytes(32).toString("base64url");
}

/** What the user types to consent to a sign-in. Each replaces the one before. */
export function signInCodes(): Tokens {
  let current: string[] = [];
  return {
    issue(): string {
      const code = randomBytes(8).toString("hex");
      current = [hash(code)];
      return code;
    },
    accepts: (code) => matches(code, current),
  };
}

/** What sign-in hands out. The file is read at each use, so deleting it signs everyone out. */
export function accessTokens(file: string): Tokens {
  function read(): string[] {
    if (!existsSync(file)) return [];
    try {
      return State.parse(JSON.parse(new TextDecoder().decode(readFileSync(file)))).accessTokenHashes;
    } catch (error) {
      const cause = error instanceof z.ZodError ? "not a state file of formatVersion 1" : String(error);
      throw new Error(`Cannot read ${file} (${cause}). Delete it and sign in again.`);
    }
  }
  // A damaged file is reported at start, not at Zed's first request.
  read();
  return {
    issue(): string {
      const token = newToken();
      const state: z.infer<typeof State> = {
        formatVersion: 1,
        accessTokenHashes: [...read(), hash(token)].slice(-MAX_TOKENS),
      };
      mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
      writeAtomically(file, `${JSON.stringify(state, null, 2)}\n`, 0o600);
      return token;
    },
    accepts: (token) => matches(token, read()),
  };
}

/** What model calls carry. They end with the process, as Zed fetches another when told to. */
export function llmTokens(lifetimeSeconds: number): Tokens {
  let issued: { hash: string; expires: number }[] = [];
  return {
    issue(): string {
      const token = newToken();
      const expires = Date.now() + lifetimeSeconds * 1000;
      issued = [...issued, { hash: hash(token), expires }].slice(-MAX_TOKENS);
      return token;
    },
    accepts: (token) =>
      matches(
        token,
        issued.filter(({ expires }) => Date.now() < expires).map((live) => live.hash),
      ),
  };
}
