// What a newcomer to one help desk would be told: its words, its dialogs, and how it shows that a ticket is saved.

import { definePolicy, page } from "./jevhost";

const GLOSSARY: Record<string, string> = { customer: "requester", owner: "assignee", close: "solve", issue: "ticket" };
const PRIORITIES = ["low", "normal", "high", "urgent"];

export default definePolicy({
  name: "helpdesk",
  version: "0.1.0",
  description: "The words, dialogs and receipts of a help desk",
  vocabularies: ["priority"],

  settings({ glossary = {}, ...unknown }) {
    if (Object.keys(unknown).length > 0) throw new Error(`there is no setting ${Object.keys(unknown).join(", ")}`);
    if (typeof glossary !== "object" || !glossary) throw new Error("`glossary` maps your words to the site's");
    return new Map(Object.entries({ ...GLOSSARY, ...glossary }).map(([own, its]) => [own.toLowerCase(), String(its)]));
  },

  revise(draft, { settings: glossary }) {
    if (draft.vocabulary === "priority") return { options: PRIORITIES, why: "the desk's own priorities" };
    // A control that bears the caller's very words is what they mean.
    if (draft.candidates?.first({ name: draft.subject })) return;

    const subject = draft.subject.replace(/\p{L}+/gu, (word) => glossary.get(word.toLowerCase()) ?? word);
    // The list of related tickets repeats the buttons of the open one.
    const related = page.first({ roles: ["complementary", "region"], name: "Related tickets" });
    const without = related && !/related/i.test(subject) ? (draft.candidates?.find({ within: related }) ?? []) : [];
    if (subject !== draft.subject) return { subject, without, why: "in the desk's words" };
    if (without.length > 0) return { without, why: "it is about the open ticket" };
  },

  respond({ kind, message, controls }) {
    if (kind === "confirm" && /has been changed by another agent/i.test(message)) {
      return { stop: "saving would overwrite a colleague's work" };
    }
    const skip = controls.find((control) => /^skip( the)? tour$/i.test(control.text));
    if (kind === "overlay" && skip) return { click: skip, why: "the tour of new features" };
  },

  assess({ appeared, requests }, { task }) {
    const refusal = appeared.find({ roles: ["alert"] }).find((alert) => /could not|cannot|is required/i.test(alert.text));
    if (refusal) return { rejected: refusal.text };
    const receipt = appeared.find({ words: ["ticket", "created"] }).find((node) => /#\d+/.test(node.text));
    const wasTaken = requests.some(({ method, url, status }) => method === "POST" && url.endsWith("/tickets") && status === 201);
    if (receipt && wasTaken && task.inputs.every((input) => input.readback !== "different")) return { complete: receipt.text };
  },
});
