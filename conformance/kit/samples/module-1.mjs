const script = {
  turns: [
    {
      steps: [
        { type: "tool", name: "Read", input: { file_path: "a.txt" } },
        { type: "text", text: "Fine." },
      ],
    },
  ],
};
const files = { "a.txt": "one\n" };

export default ({ same, holds, unsupported, sent, exchanges }) => ({
  scenarios: [
    {
      id: "mcp.sample.review",
      script,
      files,
      steps: [
        {
          type: "tool",
          name: "zcode_review",
          arguments: { files: ["a.txt"] },
          expect: { contains: ["Fine."] },
        },
        { type: "call", method: "ping", expect: { result: {} } },
      ],
    },
    {
      id: "zcode.sample.turn",
      script,
      files,
      steps: [
        {
          type: "prompt",
          text: "Read it",
          expect: { text: "Fine.", messages: [{ params: { type: "turn.completed" } }] },
        },
        { type: "call", method: "session/read", params: { sessionId: "<session>" } },
      ],
    },
  ],
  checks: [
    {
      id: "mcp.sample.one-session",
      sentence: "A review makes one session.",
      scenarios: ["mcp.sample.review"],
      judge: (transcript) => [
        same(1, sent(transcript, "bridge", "zcode", "session/create").length),
        ...exchanges(transcript, "bridge", "zcode", "session/create").map(({ reply }) =>
          holds(reply?.message.result, "a session", reply?.message, reply),
        ),
      ],
    },
    {
      id: "zcode.sample.absent",
      sentence: "It can be unsupported.",
      tier: "should",
      judge: () => unsupported("not here"),
    },
  ],
});
