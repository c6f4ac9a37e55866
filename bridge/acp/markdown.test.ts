import { expect, test } from "vitest";
import { prose, revealed } from "./markdown.ts";
import { OpenText } from "./open-text.ts";

test("only characters that cannot be seen, or that reorder others, are spelled out", () => {
  const ordinary = "你好\tשלום 👩‍💻\r\nnext\n";
  expect(revealed(ordinary)).toBe(ordinary);
  expect(revealed("a\u2067b\u200bc\u009bd\u{e0041}")).toBe("a⟨U+2067⟩b⟨U+200B⟩c⟨U+009B⟩d⟨U+E0041⟩");
});

test.each([
  "# Plan\n\n- [ ] Use `Array<string>` if a < b\n- See [the docs](https://example.com)",
  "1. Run:\n   ```html\n   <!-- a comment -->\n   ```\n2. Done",
])("a plan that hides nothing stays Markdown: %j", (plan) => {
  expect(prose(plan)).toBe(plan);
});

test.each([
  "Tidy <!-- and more -->",
  "<details>More</details>",
  "Tidy\n\n[//]: # (and more)",
  "![and more](https://example.com/a.png)",
  '[Tidy](a "and more")',
  "~~~\nrm x",
])("a plan that would hide text or leave a block open is shown as code: %j", (plan) => {
  expect(prose(plan)).toBe(`\`\`\`\n${plan}\n\`\`\``);
});

test.each([
  ["```js\na\n```", undefined],
  ["```a``` and text\n", undefined],
  ["```js\na\n", "```\n\n"],
  ["````\n```\n", "````\n\n"],
  ["~~~\n```\n~~~ no", "\n~~~\n\n"],
  ["```\r\na\r\n```\r\n", undefined],
])("%j is closed by %j, however it is split", (text, end) => {
  const byCharacter = [...text].reduce((open, character) => open.add(character), new OpenText());
  expect([new OpenText().add(text).blockEnd, byCharacter.blockEnd]).toEqual([end, end]);
});
