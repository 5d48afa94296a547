// Asking the judge. A policy cannot wait: a new question ends the call, and the host calls again with the answer.

import type * as host from "jevhost:policy/host@0.1.0";
import { extra, page, type Node, type Nodes } from "./page";

/** With `options` or `nodes` it is a choice, with `scale` a score, and with none of them yes or no. */
export interface Question {
  /** Stands alone, as the embedded judge reads nothing else: a statement for yes or no, a description for a choice. */
  subject: string;
  /** The subject, unless given. */
  instructions?: string;
  /** Keys, or keys with their descriptions. A key that starts with `__`, such as `__none__`, chooses nothing. */
  options?: string[] | Record<string, string>;
  /** Nodes to choose among, such as a draft's `candidates`. The host describes them. */
  nodes?: Nodes;
  /** Levels, lowest first. */
  scale?: string[];
  /** The nodes that the judge must be shown. */
  focus?: Node[];
  /** Whether the judge needs their positions. */
  geometry?: boolean;
}

export interface Answer {
  /** `yes` or `no`, an option's key, or a level. */
  best: string;
  /** That of `best`. */
  probability: number;
  probabilities: Record<string, number>;
  /** The probability of `yes`. */
  yes: number;
  /** The node that was chosen among `nodes`. */
  node?: Node;
  /** The judge saw only part of the page, which proves no absence. */
  cut: boolean;
}

let hearing = { prefix: "", count: 0, answers: [] as host.Answer[], unanswered: [] as host.Question[] };

/** Asks one question; a string is a statement, for yes or no. It takes the grant `ask`, and one of three rounds. */
export function ask(question: string | Question): Answer {
  return askAll([question])[0] as Answer;
}

/** Asks several questions in one round. */
export function askAll(questions: (string | Question)[]): Answer[] {
  const answers: Answer[] = [];
  for (const given of questions) {
    const question = typeof given === "string" ? { subject: given } : given;
    const id = `${hearing.prefix}.${++hearing.count}`;
    const answer = hearing.answers.find((answer) => answer.id === id);
    if (answer) answers.push(liftAnswer(answer, question));
    else hearing.unanswered.push(lowerQuestion(id, question));
  }
  if (answers.length < questions.length) throw new Error("`revise` and `settings` cannot ask the judge");
  return answers;
}

/** Runs a function that may ask. Its questions count even if it catches what `ask` throws. */
export function hear<T>(prefix: string, answers: host.Answer[], run: () => T): { said: T } | { ask: host.Question[] } {
  hearing = { prefix, count: 0, answers, unanswered: [] };
  try {
    const said = run();
    if (hearing.unanswered.length === 0) return { said };
  } catch (error) {
    if (hearing.unanswered.length === 0) throw error;
  }
  return { ask: hearing.unanswered };
}

export function lowerOptions(options: string[] | Record<string, string> = []): host.Alternative[] {
  const pairs = Array.isArray(options) ? options.map((key) => [key, key] as const) : Object.entries(options);
  return pairs.map(([key, description]) => ({ key, description, node: null, operation: null, extras: [] }));
}

function lowerQuestion(id: string, question: Question): host.Question {
  const { subject, instructions = subject, options, nodes, scale, focus = [], geometry = false } = question;
  let shape: host.Shape = scale ? { tag: "score", val: scale } : { tag: "yes-no" };
  if (options || nodes) {
    if (nodes === page) throw new Error("`nodes` takes a draft's candidates, not the whole page");
    shape = { tag: "choice", val: { pool: nodes?.pool ?? null, options: lowerOptions(options), extras: [] } };
  }
  return { id, subject, instructions, shape, focus: focus.map((node) => node.n), geometry, extras: [] };
}

function liftAnswer(answer: host.Answer, { scale, nodes }: Question): Answer {
  const named = (key: string): string => scale?.[Number(key)] ?? key;
  const probabilities = Object.fromEntries(answer.probabilities.map(([key, value]) => [named(key), value]));
  const best = named(answer.best);
  return {
    best,
    probability: probabilities[best] ?? 0,
    probabilities,
    yes: probabilities.yes ?? 0,
    node: /^n\d+$/.test(best) ? nodes?.get(Number(best.slice(1))) : undefined,
    cut: extra(answer.extras, "cut") === "true",
  };
}
