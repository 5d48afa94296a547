// The exports of a component, made from a policy. The world in wit/world.wit picks among them.

import * as host from "jevhost:policy/host@0.1.0";
import { hear, lowerOptions } from "./judge";
import { liftDraft, liftEvidence, liftIntent, liftTask } from "./lift";
import { placeOf } from "./lines";
import { liftNode, type Node } from "./page";
import type { Call, Choice, Edit, FromSettings, Label, Policy, Verdict } from "./policy";

interface Variant {
  tag: string;
  val?: unknown;
}

const INTERFACES = {
  revise: "vocabulary",
  labels: "labels",
  decide: "decider",
  assess: "completion",
  respond: "dialogs",
  review: "guard",
  grade: "grader",
} as const;

const TAGS: Record<string, string[]> = {
  review: ["allow", "harmless", "deny", "needsApproval"],
  assess: ["abstain", "complete", "saved", "incomplete", "rejected"],
  respond: ["abstain", "accept", "dismiss", "click", "stop"],
  grade: ["abstain", "agree", "disagree"],
};

/** The engine turns a thrown string into the function's error. At load, a plain `Error` refuses the settings. */
function reporting<A extends unknown[], R>(run: (...parts: A) => R, isAtLoad = false): (...parts: A) => R {
  return (...parts) => {
    try {
      return run(...parts);
    } catch (error) {
      if (!(error instanceof Error)) throw String(error);
      if (error.stack) host.log(error.stack);
      const place = isAtLoad && error.name === "Error" ? undefined : placeOf(error);
      throw place ? `${place}: ${error.message}` : error.message;
    }
  };
}

function lowerReply(name: string, said: string | object = "abstain"): Variant {
  const fields: Record<string, unknown> = typeof said === "string" ? { [said]: undefined } : { ...said };
  const tags = TAGS[name]?.filter((tag) => tag in fields) ?? [];
  const [tag] = tags;
  if (!tag || tags.length > 1) throw new Error(`\`${name}\` must return one of ${TAGS[name]?.join(", ")}`);
  if (tag === "click") return { tag, val: [(fields.click as Node).n, fields.why] };
  return { tag: tag === "needsApproval" ? "needs-approval" : tag, val: fields[tag] };
}

function lowerChoice(choice: Choice, { shape }: host.Draft): string[] {
  if (typeof choice === "boolean") return [choice ? "yes" : "no"];
  return (Array.isArray(choice) ? choice : [choice]).map((one) => {
    if (typeof one !== "string") {
      const offered = shape.tag === "choice" ? shape.val.options.filter((option) => option.node === one.n) : [];
      return offered.length === 1 && offered[0] ? offered[0].key : `n${one.n}`;
    }
    return shape.tag === "score" && shape.val.includes(one) ? String(shape.val.indexOf(one)) : one;
  });
}

function lowerEdit(edit: Edit, draft: host.Draft): host.Edit {
  return {
    draft: draft.id,
    subject: edit.subject ?? null,
    instructions: edit.instructions ?? null,
    hints: [...(edit.hints ?? []), ...(edit.route?.length ? [`Route: ${edit.route.join(" > ")}`] : [])],
    without: (edit.without ?? []).map((node) => node.n),
    options: lowerOptions(edit.options),
    threshold: edit.threshold ?? null,
    settled: edit.settle === undefined ? null : lowerChoice(edit.settle, draft),
    mustAsk: edit.mustAsk ?? false,
    why: edit.why,
    extras: [],
  };
}

function lowerLabel({ class: className, id, attribute, name, role }: Label): object {
  return { className: className ?? null, id: id ?? null, attribute: attribute ?? null, name, role: role ?? null, extras: [] };
}

function lowerVerdict(verdict: Verdict, draft: host.Draft): object {
  const [status, keys] = "decided" in verdict ? ["decided", lowerChoice(verdict.decided, draft)] : [verdict.status, []];
  return { draft: draft.id, status, keys, probability: verdict.probability ?? null, why: verdict.why, extras: [] };
}

export function component<Settings>(policy: Policy<Settings>): Record<string, object> {
  function settings(): Settings {
    const given = JSON.parse(host.settings()) as Record<string, unknown>;
    if (policy.settings) return policy.settings(given);
    if (Object.keys(given).length > 0) throw new Error("this policy takes no settings");
    return undefined as Settings;
  }

  function written<Name extends keyof typeof INTERFACES>(name: Name): NonNullable<Policy<Settings>[Name]> {
    const own = policy[name];
    if (!own) throw new Error(`it exports \`${INTERFACES[name]}\` but does not define \`${name}\``);
    return own.bind(policy) as NonNullable<Policy<Settings>[Name]>;
  }

  const call = (task: host.Task): Call<Settings> => ({ task: liftTask(task), settings: settings() });

  function reply(name: string, answers: host.Answer[], run: () => string | object | undefined): Variant {
    const heard = hear(name, answers, run);
    return "ask" in heard ? { tag: "ask", val: heard.ask } : lowerReply(name, heard.said);
  }

  /** The part of the manifest that may depend on the settings. */
  function wants(given: Settings): host.Extras {
    const read = <T extends string | string[]>(value?: FromSettings<T, Settings>): string[] =>
      [(typeof value === "function" ? value(given) : value) ?? []].flat() as string[];
    return [
      ...read(policy.timeZone).map((zone): [string, string] => ["time-zone", zone]),
      ...read(policy.requestFields).map((name): [string, string] => ["request-field", name]),
    ];
  }

  function describe(): object {
    // With `null` for settings, the host wants only their schema.
    const wanted = host.settings() === "null" ? [] : wants(settings());
    const defines = Object.entries(INTERFACES).filter(([name]) => name in policy);
    return {
      name: policy.name,
      version: policy.version,
      description: policy.description ?? "",
      reviews: policy.reviewsRequests ? ["requests"] : [],
      vocabularies: policy.vocabularies ?? [],
      extras: [
        ["grants", (policy.grants ?? []).join()],
        ["defines", defines.map(([, name]) => name).join()],
        ...(policy.settingsSchema ? [["settings-schema", JSON.stringify(policy.settingsSchema)]] : []),
        ...wanted,
      ],
    };
  }

  function revise(task: host.Task, drafts: host.Draft[]): host.Edit[] {
    const given = call(task);
    return drafts.flatMap((draft) => {
      const edit = written("revise")(liftDraft(draft), given);
      return edit ? [lowerEdit(edit, draft)] : [];
    });
  }

  function decide(task: host.Task, drafts: host.Draft[], answers: host.Answer[]): Variant {
    const [given, questions, verdicts] = [call(task), [] as host.Question[], [] as object[]];
    for (const draft of drafts) {
      const heard = hear(draft.id, answers, () => written("decide")(liftDraft(draft), given));
      if ("ask" in heard) questions.push(...heard.ask);
      else if (heard.said) verdicts.push(lowerVerdict(heard.said, draft));
    }
    return questions.length > 0 ? { tag: "ask", val: questions } : { tag: "done", val: verdicts };
  }

  const assess = (task: host.Task, evidence: host.Evidence, answers: host.Answer[]): Variant =>
    reply("assess", answers, () => written("assess")(liftEvidence(evidence), call(task)));

  const respond = (task: host.Task, { kind, message, controls }: host.Dialog, answers: host.Answer[]): Variant =>
    reply("respond", answers, () => written("respond")({ kind, message, controls: controls.map(liftNode) }, call(task)));

  const review = (task: host.Task, intent: host.Intent, answers: host.Answer[]): Variant =>
    reply("review", answers, () => written("review")(liftIntent(intent), call(task)));

  const grade = (task: host.Task, point: string, proposed: string, actual: string, answers: host.Answer[]): Variant =>
    reply("grade", answers, () => written("grade")({ point, proposed, actual }, call(task)));

  return {
    about: { describe: reporting(describe, true) },
    vocabulary: { revise: reporting(revise) },
    labels: { supply: reporting(() => written("labels")(settings()).map(lowerLabel)) },
    decider: { decide: reporting(decide) },
    completion: { assess: reporting(assess) },
    dialogs: { respond: reporting(respond) },
    guard: { review: reporting(review) },
    grader: { grade: reporting(grade) },
  };
}
