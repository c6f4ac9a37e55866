import { expect, test } from "vitest";
import { assertOffline } from "./offline.ts";

test("no host is run beside any interface but loopback", () => {
  const lo = [{ address: "127.0.0.1", internal: true }];
  expect(() => assertOffline({ lo })).not.toThrow();
  expect(() => assertOffline({ lo, eth0: [{ address: "fe80::1", internal: false }] })).toThrow("eth0 is up");
});
