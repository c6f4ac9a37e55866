export function whyHarmless(name: string): string | undefined {
  return undefined;
}
