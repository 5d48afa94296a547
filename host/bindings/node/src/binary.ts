import { JevhostError } from "./error";

/** The program that came with this package, unless JEVHOST_BINARY names another. */
export function findBinary(): string {
  if (process.env.JEVHOST_BINARY) return process.env.JEVHOST_BINARY;
  const name = `jevhost-${process.platform}-${process.arch}`;
  try {
    return require.resolve(`${name}/bin/jevhost`);
  } catch {
    const remedy = "install it beside jevhost, or set JEVHOST_BINARY to the path of a jevhost program";
    throw new JevhostError({ status: "error", message: `the package ${name} is missing: ${remedy}` });
  }
}
