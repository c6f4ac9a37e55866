// The program of action.yml. Each input becomes the option of its name, once for each of its lines.
const { artifact: _, ...inputs }: Record<string, string> = JSON.parse(process.env.INPUTS ?? "{}");
inputs.suite ||= ["acp", "mcp"].filter((suite) => inputs[`${suite}-command`]).join(",");

const options = Object.entries(inputs).flatMap(([name, text]) =>
  text.split("\n").flatMap((line) => (line.trim() ? `--${name}=${line.trim()}` : [])),
);
process.argv.splice(2, Infinity, "run", ...options);
await import(new URL("zob-conformance.js", import.meta.url).href);

export {};
