import { BUILDS } from "../dist/index.js";

console.log(BUILDS.at(-1).id);
