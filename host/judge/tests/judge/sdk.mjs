// Asks the recorder what `wire.rs` asks it, through the official SDK.
import process from "node:process";
import { URL } from "node:url";
import { TypeSafeClient, choice, noul, score } from "@typesafe-ai/sdk";

// With no argument this throws, so the SDK never falls back on its real host.
const { origin } = new URL(process.argv[2]);
const client = new TypeSafeClient({ baseURL: origin, apiKey: "made-up-key", compression: false });
await client.systemOne({
  model: "jev-1.14.0",
  state: "page: {}",
  questions: {
    a: noul("Saved?"),
    b: choice("Which?", { n2: 'button "Lagre på nytt"', n10: "link", __none__: "None" }),
    c: score("How full?", ["empty", "half", "full"]),
  },
});
