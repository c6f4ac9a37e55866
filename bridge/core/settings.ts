export { modelName } from "../zcode/conversation.ts";
