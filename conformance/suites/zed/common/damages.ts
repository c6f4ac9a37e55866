// Building blocks for the defects of the gateway's checks.

import { type Damage, edit, TO_CLIENT } from "../../../model/defect.ts";

export function answers(id: string, status: number): Damage {
  return edit([TO_CLIENT, `"id":"${id}`], ({ result }) => {
    result.status = status;
  });
}

export function rewritesBodies(from: string | RegExp, to: string): Damage {
  return edit([TO_CLIENT, '"body"'], ({ result }) => {
    result.body = result.body.replaceAll(from, to);
  });
}
