// From the WIT's records to the SDK's.

import type * as host from "jevhost:policy/host@0.1.0";
import { extra, liftNode, Nodes } from "./page";
import type { Draft, Evidence, Intent, Request, Task } from "./policy";

function liftRequest({ method, url, fields, parsed, status }: host.Request): Request {
  return { method, url, fields, parsed, status: status ?? undefined };
}

export function liftEvidence(evidence: host.Evidence): Evidence {
  return {
    urlBefore: evidence.urlBefore,
    appeared: new Nodes(evidence.appeared),
    removed: new Nodes(evidence.removed),
    changed: new Nodes(evidence.changed),
    was: new Nodes(evidence.was),
    requests: evidence.requests.map(liftRequest),
    alert: extra(evidence.extras, "alert"),
  };
}

export function liftTask({ step, instruction, phase, inputs, history, until, last }: host.Task): Task {
  return {
    step,
    instruction,
    phase: phase ?? undefined,
    inputs: inputs.map(({ name, applied, readback, shownIn }) => ({ name, applied, readback, shownIn: Array.from(shownIn) })),
    history: history.map(({ operation, target, commit }) => ({ operation, target: target ? liftNode(target) : undefined, commit })),
    until: until ?? undefined,
    last: last ? liftEvidence(last) : undefined,
  };
}

export function liftIntent({ kind, target, related, url, text, request, commits }: host.Intent): Intent {
  const controls = [...(target ? [target] : []), ...related].map(liftNode);
  return {
    kind,
    target: target ? controls[0] : undefined,
    controls,
    url: url ?? undefined,
    text: text ?? undefined,
    request: request ? liftRequest(request) : undefined,
    commits,
  };
}

export function liftDraft({ point, name, subject, shape, scope, edit, extras }: host.Draft): Draft {
  const pick = shape.tag === "choice" ? shape.val : undefined;
  return {
    point,
    subject: edit?.subject ?? subject,
    vocabulary: name ?? undefined,
    operation: extra(extras, "operation"),
    candidates: typeof pick?.pool === "number" ? new Nodes(pick.pool) : undefined,
    options: Object.fromEntries((pick?.options ?? []).map(({ key, description }) => [key, description])),
    scale: shape.tag === "score" ? shape.val : [],
    scope: scope ?? undefined,
    instructions: edit?.instructions ?? undefined,
    hints: edit?.hints ?? [],
    threshold: edit?.threshold ?? undefined,
    mustAsk: edit?.mustAsk ?? false,
  };
}
