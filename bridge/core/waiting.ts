export * from "../wire/waiting.ts";
