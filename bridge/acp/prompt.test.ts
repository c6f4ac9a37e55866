import { expect, test } from "vitest";
import { promptBlocks, promptParts } from "./prompt.ts";

const words = (blocks) =>
  promptParts(blocks)
    .map(({ text }) => text ?? "")
    .join("");

test("a mention stays in its sentence, and the file's text follows in a fence that it cannot end", () => {
  const resource = { uri: "file:///w/a.md", text: "```\ncode\n```\n" };
  expect(
    words([
      { type: "text", text: "Read " },
      { type: "resource", resource },
      { type: "text", text: " now" },
    ]),
  ).toBe("Read [@a.md](file:///w/a.md) now\n\nContents of file:///w/a.md:\n````\n```\ncode\n```\n````");
});

test("a path that the URI escapes is spelled out", () => {
  const link = { type: "resource_link", name: "说明.md", uri: "file:///w/%E8%AF%B4%E6%98%8E.md" };
  expect(words([link])).toContain("(/w/说明.md)");
});

test("a PDF is attached, and another binary file is named", () => {
  const blob = (uri, mimeType) => ({ type: "resource", resource: { uri, mimeType, blob: "AAEC" } });
  const blocks = [blob("file:///w/a.pdf", "application/pdf"), blob("file:///w/a.zip", "application/zip")];
  expect(promptParts(blocks).filter(({ type }) => type === "attachment")).toEqual([
    { type: "attachment", kind: "pdf", name: "a.pdf", mimeType: "application/pdf", base64: "AAEC" },
  ]);
  expect(words(blocks)).toContain("file:///w/a.zip is binary (application/zip, 3 bytes)");
});

test("audio is refused aloud", () => {
  expect(() => promptParts([{ type: "audio", data: "", mimeType: "audio/wav" }])).toThrow(
    "does not accept audio",
  );
});

test("a stored prompt reads as it was written", () => {
  const link = { type: "resource_link", name: "[id] (1).md", uri: "file:///w/%5Bid%5D%20(1).md" };
  const typed = { type: "text", text: " and\n\nContents of x:y:\n```\nmy own\n```" };
  const resources = [
    { uri: "file:///w/a.md", text: "```\ncode\n```" },
    { uri: "file:///w/b.zip", blob: "AA==" },
  ];
  const blocks = promptBlocks(
    words([link, typed, ...resources.map((resource) => ({ type: "resource", resource }))]),
  );
  expect(blocks).toMatchObject([link, typed, { uri: "file:///w/a.md" }, { uri: "file:///w/b.zip" }]);
});

test("text blocks that an editor sends side by side do not run into one word", () => {
  const blocks = ["Sharing this file: /w/app.js", "Fix it", " now"].map((text) => ({ type: "text", text }));
  expect(words(blocks)).toBe("Sharing this file: /w/app.js\n\nFix it now");
});
