// Import this first. From Node 22 on, the code that a program loads later is then compiled only once.
import Module from "node:module";
import { homedir } from "node:os";
import { join } from "node:path";

// Node's default folder is under the temporary one, where other users can write.
const folder = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "zob-conformance", "compiled");

(Module as { enableCompileCache?(folder: string): unknown }).enableCompileCache?.(folder);
