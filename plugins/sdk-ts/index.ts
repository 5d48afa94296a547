// The jevhost SDK for TypeScript. A policy is the default export of policy.ts: `definePolicy({ ... })`.

export { budget } from "./budget";
export type { Budget } from "./budget";
export { ask, askAll } from "./judge";
export type { Answer, Question } from "./judge";
export { followsInstructions, log, Nodes, page } from "./page";
export type { Found, Node, Place, Query, Rect } from "./page";
export { definePolicy } from "./policy";
export type * from "./policy";
