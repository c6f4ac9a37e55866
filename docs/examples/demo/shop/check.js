import assert from "node:assert";
import { total } from "./cart.js";

assert.equal(total([{ price: 3, quantity: 2 }]), 6);
assert.equal(total([{ price: 3 }]), 3, "An item with no quantity counts once.");
