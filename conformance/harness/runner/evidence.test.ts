// A failure shows the frames that prove it, however many others came between.
import { expect, test } from "vitest";
import { evidenceFor } from "./evidence.ts";

const frame = (from, to, message, text) => {
  const link = from === "zcode" || to === "zcode" ? 1 : 0;
  return { from, to, link, at: 0, message, text };
};
const prompt = frame("client", "bridge", { id: 1, method: "session/prompt" });
const send = frame("bridge", "zcode", { id: 1, method: "session/send" });
const accepted = frame("zcode", "bridge", { id: 1, result: {} });
const noise = Array.from({ length: 20 }, (_, seq) =>
  frame("zcode", "bridge", { method: "noise", params: { seq } }),
);
const reply = frame("bridge", "client", { id: 1, error: { code: -32603, message: "It failed" } });

function evidence(frames, zcode = {}) {
  const launches = [
    { party: "bridge", args: [], stderr: "" },
    { party: "zcode", args: ["app-server"], stderr: "", ...zcode },
  ];
  const all = [prompt, send, ...frames, ...noise, reply];
  return evidenceFor({ script: { turns: [] }, methods: [], launches, frames: all }, "a result", reply);
}

test.each([
  ["ZCode's failure", { method: "session/event", params: { type: "turn.failed", payload: {} } }, undefined],
  ["the permission request", { id: "server-1", method: "interaction/requestPermission" }, undefined],
  ["the bad line", {}, "Loading plugins..."],
])("%s is shown, and the noise after it is not", (_, message, text) => {
  const proof = frame("zcode", "bridge", message, text);
  expect(evidence([accepted, proof]).frames).toEqual([prompt, proof, reply]);
});

test("an exit is shown in its place, with the request that it left open", () => {
  const exit = { exit: { code: 7, signal: null }, quit: { afterFrames: 2 }, stderr: "out of memory\n" };
  const { incident, frames } = evidence([], exit);
  expect(incident.sentence).toBe("ZCode exits with code 7 at `session/send`");
  expect(frames.map(({ message, text }) => text ?? message)).toEqual([
    prompt.message,
    send.message,
    "(exits with code 7; stderr: out of memory)",
    reply.message,
  ]);
});

test.each([
  ["session/fork", {}, undefined],
  ["session/fork", { sessionId: "s" }, "session/fork"],
  ["runtime/capabilities", {}, "runtime/capabilities"],
])("a refusal of %s with %j is an incident, unless the call is a probe", (method, params, incident) => {
  const call = frame("bridge", "zcode", { id: 2, method, params });
  const refused = frame("zcode", "bridge", { id: 2, error: { code: -32602, message: "Invalid params" } });
  expect(evidence([accepted, call, refused]).incident?.method).toBe(incident);
});

test("a v4 command that is rejected in its result is a refusal", () => {
  const command = frame("bridge", "zcode", { id: 2, method: "v4/command", params: { type: "sendText" } });
  const ack = frame("zcode", "bridge", {
    id: 2,
    result: { status: "rejected", reasonCode: "proto.invalidPayload" },
  });
  expect(evidence([accepted, command, ack])).toMatchObject({
    incident: { sentence: "ZCode refuses `v4/command:sendText` with proto.invalidPayload: rejected" },
    frames: [prompt, command, ack, reply],
  });
});
