import {
  ANY_BUILD,
  type CheckInfo,
  type Column,
  type Failure,
  type Matrix,
  type Status,
} from "../model/matrix.ts";

export const FAILURE: Failure = {
  side: "bridge",
  scenario: "acp.cancel",
  expected: "cancelled",
  actual: "end_turn",
  frames: [
    { from: "client", to: "bridge", text: '{"method":"session/cancel"}' },
    { from: "bridge", to: "client", text: '{"id":3,"result":{"stopReason":"end_turn"}}', offending: true },
  ],
  command: "npx zob-conformance --against new --only acp.cancel.stop-reason",
};

/**
 * A matrix from each target's statuses by check id. The second part of an id names its feature, and an
 * id that ends in `advice` is a `should` check.
 */
export function matrixOf(statuses: Record<string, Record<string, Status>>, column?: Partial<Column>): Matrix {
  const ids = new Set(Object.values(statuses).flatMap(Object.keys));
  return {
    formatVersion: 1,
    seed: 7,
    targets: Object.keys(statuses)
      .filter((id) => id !== ANY_BUILD)
      .map((id) => ({ id, evidence: "reconstructed", ...column })),
    checks: [...ids].map(
      (id): CheckInfo => ({
        id,
        tier: id.endsWith("advice") ? "should" : "must",
        feature: id.split(".")[1] ?? id,
        sentence: `It keeps to \`${id}\`.`,
        source: "ACP schema",
      }),
    ),
    results: Object.entries(statuses).flatMap(([target, checks]) =>
      Object.entries(checks).map(([check, status]) => ({
        check,
        target,
        status,
        ...((status === "fail" || status === "error") && { failure: FAILURE }),
        ...((status === "unsupported" || status === "skipped") && { reason: `it is ${status}` }),
      })),
    ),
  };
}

export const SAMPLE: Matrix = matrixOf(
  {
    old: {
      "acp.text.exact": "pass",
      "acp.text.advice": "fail",
      "acp.cancel.answered": "pass",
      "acp.cancel.stop-reason": "pass",
      "acp.steer.mid-turn": "pass",
      "acp.steer.idle": "unsupported",
    },
    new: {
      "acp.text.exact": "pass",
      "acp.text.advice": "pass",
      "acp.cancel.answered": "pass",
      "acp.cancel.stop-reason": "fail",
      "acp.steer.mid-turn": "unsupported",
      "acp.steer.idle": "skipped",
    },
    [ANY_BUILD]: { "zed.gateway.sign-in": "pass" },
  },
  { fingerprint: { version: "0.15.2", methods: ["session/create", "session/send"] } },
);

/** A failing matrix with `text` wherever a bridge, a ZCode or a user can put text. */
export function matrixSaying(text: string): Matrix {
  const list = [text];
  return {
    formatVersion: 1,
    seed: 7,
    bridges: { acp: text },
    targets: [
      {
        id: text,
        evidence: "captured",
        description: text,
        fingerprint: { version: text, sha256: text, methods: list, traits: list, events: { [text]: list } },
      },
    ],
    checks: [{ id: text, tier: "must", feature: text, sentence: text, source: text }],
    results: [
      {
        check: text,
        target: text,
        status: "fail",
        reason: text,
        failure: {
          side: "zcode",
          scenario: text,
          expected: text,
          actual: text,
          frames: [{ from: text, to: text, text }],
          script: text,
          command: text,
        },
      },
    ],
  };
}
