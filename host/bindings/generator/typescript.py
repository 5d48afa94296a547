"""The generated files of the Node binding."""

import json

from steps import NOTICE, Method, Schema, about, alternatives, referred

SCALARS = {"string": "string", "integer": "number", "number": "number", "boolean": "boolean", "null": "null"}


def comment(schema: Schema, indent: str) -> str:
    text = about(schema).replace("*/", "*\\/")
    return text and f"{indent}/** {text} */\n"


def type_of(schema: Schema, indent: str = "", prefix: str = "") -> str:
    return " | ".join(dict.fromkeys(simple_type(one, indent, prefix) for one in alternatives(schema)))


def simple_type(schema: Schema, indent: str, prefix: str) -> str:
    if "$ref" in schema:
        return prefix + referred(schema)
    if "const" in schema:
        return json.dumps(schema["const"])
    if "properties" in schema:
        inner, lines = indent + "  ", []
        for key, shape in schema["properties"].items():
            mark = "" if key in schema.get("required", []) else "?"
            lines.append(f"{comment(shape, inner)}{inner}{key}{mark}: {type_of(shape, inner, prefix)};\n")
        return "{\n" + "".join(lines) + indent + "}"
    match schema.get("type"):
        case "array":
            return f"Array<{type_of(schema.get('items', {}), indent, prefix)}>"
        case "object":
            return f"Record<string, {type_of(schema.get('additionalProperties', {}), indent, prefix)}>"
        case kind:
            return SCALARS.get(kind, "unknown")


def types(version: int, definitions: dict[str, Schema], methods: list[Method]) -> str:
    blocks = [
        f'// {NOTICE}\nimport type {{ Secret }} from "../secret";',
        f"export const VERSION = {version};",
        "/** Text is taken as it is: `${name}` in it is never expanded. */\n"
        "export type Input = string | number | boolean | Secret;",
    ]
    blocks += [f"{comment(schema, '')}export type {name} = {type_of(schema)};" for name, schema in definitions.items()]
    for method in methods:
        own = f" & {type_of(method.options)}" if method.options["properties"] else ""
        blocks.append(f"export type {method.options_name} = StepOptions{own};")
    return "\n\n".join(blocks) + "\n"


def step_method(method: Method) -> str:
    rest = "more" if any(one.name == "options" for one in method.parameters) else "options"
    parameters = [
        f"{one.name}{'' if one.is_required else '?'}: {type_of(one.schema, '  ', 'api.')}" for one in method.parameters
    ]
    parameters.append(f"{rest}{'' if method.options['required'] else '?'}: api.{method.options_name}")
    given = [one.key if one.key == one.name else f"{one.key}: {one.name}" for one in method.parameters]
    return (
        f"{comment({'description': method.about}, '  ')}"
        f"  {method.name}({', '.join(parameters)}): Promise<{type_of(method.returns, '  ', 'api.')}> {{\n"
        f'    return this.step("{method.name}", {{ {", ".join([*given, f"...{rest}"])} }});\n'
        "  }"
    )


def steps(methods: list[Method]) -> str:
    head = (
        f'// {NOTICE}\nimport type * as api from "./types";\n\n'
        "/** A method for each step of a flow. */\nexport abstract class Steps {\n"
        "  protected abstract step<T>(name: string, given: Record<string, unknown>): Promise<T>;"
    )
    return "\n\n".join([head, *map(step_method, methods)]) + "\n}\n"
