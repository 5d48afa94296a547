// From a line of the bundle to the author's own file and line.

/** `jevhost policy build` adds this to the bundle: for each of its lines, `FILE:LINE`, or null if that is the SDK's. */
declare const jevhostLines: (string | null)[] | undefined;

/** The innermost place of the author's on an error's stack. */
export function placeOf(error: Error): string | undefined {
  const lines = typeof jevhostLines === "undefined" ? [] : jevhostLines;
  const places = [...(error.stack ?? "").matchAll(/:(\d+):\d+\)?$/gm)].map(([, line]) => lines[Number(line) - 1]);
  return places.find(Boolean) ?? undefined;
}
