// From the WIT's records to the SDK's.

import type * as host from "jevhost:policy/host@0.1.0";
import { each, extra, liftNode, Nodes, page } from "./page";
import type { Draft, Evidence, Intent, Operation, Request, Task, Time } from "./policy";

function liftOperation(words: string): Operation {
  const [kind, name, ...fields] = words.split(" ");
  return { kind: kind as Operation["kind"], name: name === "-" ? undefined : name, fields };
}

function liftRequest({ method, url, fields, parsed, status, extras }: host.Request): Request {
  return {
    method,
    realMethod: extra(extras, "real-method") ?? method,
    url,
    fields,
    cut: extra(extras, "cut") === "true",
    query: extras.filter(([key]) => key.startsWith("query:")).map(([key, value]) => [key.replace("query:", ""), value]),
    graphql: each(extras, "graphql").map(liftOperation),
    onlyReads: extra(extras, "only-reads") === "true",
    parsed,
    status: status ?? undefined,
  };
}

function liftTime(extras: host.Extras): Time | undefined {
  const iso = extra(extras, "now");
  if (iso === undefined) return undefined;
  const [hour, minute] = [Number(iso.slice(11, 13)), Number(iso.slice(14, 16))];
  return { iso, date: iso.slice(0, 10), hour, minute, weekday: Number(extra(extras, "weekday")) };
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

export function liftTask({ step, instruction, phase, inputs, history, until, last, extras }: host.Task): Task {
  return {
    step,
    instruction,
    phase: phase ?? undefined,
    inputs: inputs.map(({ name, applied, readback, shownIn }) => ({ name, applied, readback, shownIn: Array.from(shownIn) })),
    history: history.map(({ operation, target, commit }) => ({ operation, target: target ? liftNode(target) : undefined, commit })),
    until: until ?? undefined,
    last: last ? liftEvidence(last) : undefined,
    now: liftTime(extras),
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
  const control = extra(extras, "node");
  return {
    point,
    subject: edit?.subject ?? subject,
    vocabulary: name ?? undefined,
    operation: extra(extras, "operation"),
    control: control === undefined ? undefined : page.get(Number(control)),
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
