// Import this before any schema is made. A bridge parses too few messages to repay compiling a parser for each.
import { config } from "zod/v4/core";

config({ jitless: true });
