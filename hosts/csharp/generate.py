#!/usr/bin/env python3
"""Writes the wrapper's generated files. With --check, it only says whether they are current.

Native.g.cs has the functions and structs of ledger.h, Header.g.cs the numbers of its enums, and Ids.g.cs a type for
each of its kinds of name. Equality.g.cs has what `record struct` would give, since Unity compiles only C# 9.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

WRAPPER = Path(__file__).parent / "Ledger"
HEADER = re.sub(r"//.*|#.*", "", (WRAPPER.parents[1] / "c/include/ledger.h").read_text(encoding="utf-8"))

PRIMITIVES = {
    "bool": "byte",
    "char": "byte",
    "double": "double",
    "int32_t": "int",
    "int64_t": "long",
    "size_t": "nuint",
    "uint8_t": "byte",
    "uint32_t": "uint",
    "uint64_t": "ulong",
    "LedgerId": "ulong",
    "LedgerNumber": "long",
    "LedgerResult": "int",
    "LedgerUnit": "ulong",
}
# Public structs that are laid out as in C, so that they cross without a copy.
SHARED = {f"Ledger{name}": name for name in ["Answer", "Odds", "Outcome", "Point", "UnitChange"]}
STRUCTS = {name: body for body, name in re.findall(r"typedef struct \{(.*?)\} (\w+);", HEADER, re.DOTALL)}
HANDLES = set(re.findall(r"typedef struct (\w+) \w+;", HEADER))
ENUMS = set(re.findall(r"enum (\w+)", HEADER))
CALLBACKS = set(re.findall(r"typedef \w+ \(\*(\w+)\)", HEADER))
KEYWORDS = {"base", "event", "lock", "object", "operator", "params", "string", "this"}


def split(declaration: str) -> tuple[str, int, str]:
    """A field's or a parameter's type, how many stars it has, and its name."""
    if callback := re.search(r"\(\*(\w+)\)", declaration):
        return "void", 1, callback[1]
    kind, name = [word for word in re.findall(r"\w+", declaration) if word != "const"]
    return kind, declaration.count("*"), name


def plain(kind: str) -> str:
    if kind in STRUCTS:
        return SHARED.get(kind, "Native" + kind.removeprefix("Ledger"))
    # A type that is none of these has no known size, and must stop the script.
    return {**dict.fromkeys(ENUMS, "uint"), **dict.fromkeys(CALLBACKS, "IntPtr"), **PRIMITIVES}[kind]


def pascal(name: str) -> str:
    return name.title().replace("_", "")


def field(declaration: str) -> str:
    kind, stars, name = split(declaration)
    is_opaque = kind in ("char", "void")
    return f"public {'IntPtr' if is_opaque else plain(kind)}{'*' * (stars - is_opaque)} {pascal(name)};"


def parameter(declaration: str, is_array: bool) -> str:
    kind, stars, name = split(declaration)
    if kind in HANDLES:
        written = "Handle" if stars == 1 else "out Handle"
    elif kind == "void":
        written = "Handle" if name == "report" else "IntPtr"
    elif stars == 2:
        written = "out IntPtr"
    elif stars == 1 and not (is_array or "const" in declaration or "size_t size;" in STRUCTS.get(kind, "")):
        written = f"out {plain(kind)}"
    else:
        written = plain(kind) + "*" * stars
    return f"{written} {'@' * (name in KEYWORDS)}{name[0]}{pascal(name)[1:]}"


def native() -> Iterator[str]:
    yield "internal static unsafe partial class Native\n{"
    for result, name, inside in re.findall(r"^(\w[\w ]*? \*?)(ledger_\w+)\((.*?)\);", HEADER, re.MULTILINE | re.DOTALL):
        given = [] if inside == "void" else re.split(r",(?![^(]*\))", inside)
        # What comes out is an array if a capacity follows it, or if the call is about many orders or units.
        is_bulk = "LedgerBatch" in inside or "unit_count" in inside
        parameters = [
            parameter(own, is_bulk or "capacity" in "".join(given[at + 1 : at + 2])) for at, own in enumerate(given)
        ]
        yield "    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]"
        gives = "IntPtr" if "*" in result else plain(result.strip())
        yield f"    public static extern {gives} {name}({', '.join(parameters)});\n"
    yield "}"
    for name, body in STRUCTS.items():
        if name not in SHARED:
            yield f"\ninternal unsafe struct {plain(name)}\n{{"
            yield from (f"    {field(own)}" for own in body.split(";")[:-1])
            yield "}"


def constants() -> Iterator[str]:
    yield "internal static class Header\n{"
    for name, body in re.findall(r"enum Ledger(\w+)[^{;]*\{(.*?)\}", HEADER, re.DOTALL):
        yield f"    public static class {name}\n    {{"
        for own, value in re.findall(r"LEDGER_(\w+) = (\w+)", body):
            yield f"        public const int {pascal(own).removeprefix(name)} = {value};"
        yield "    }"
    yield "}"


def ids() -> Iterator[str]:
    for kind in map(pascal, re.findall(r"\bLEDGER_KIND_(\w+) =", HEADER)):
        yield f'/// <summary>A name of <see cref="Kind.{kind}"/>, resolved.</summary>'
        yield f"public readonly partial struct {kind}Id : IId, IEquatable<{kind}Id>\n{{"
        yield f"    public {kind}Id(ulong Bits) => this.Bits = Bits;"
        yield "    public ulong Bits { get; init; }"
        yield f"    Kind IId.Kind => Kind.{kind};"
        yield "    public void Deconstruct(out ulong Bits) => Bits = this.Bits;\n}\n"


def equality(source: str) -> Iterator[str]:
    """The members of each `partial struct` that is `IEquatable`."""
    struct = r"^( *)public readonly partial struct (\w+) : [^\n]*IEquatable[^\n]*\n(.*?)^\1\}"
    for _, name, body in re.findall(struct, source, re.MULTILINE | re.DOTALL):
        stored = re.findall(r"^ *(?:private readonly|public) (\S+(?:, \S+)*) (\w+)(?:;| \{ get;)", body, re.MULTILINE)
        same = " && ".join(f"EqualityComparer<{kind}>.Default.Equals({own}, other.{own})" for kind, own in stored)
        yield f"public readonly partial struct {name}\n{{"
        yield f"    public bool Equals({name} other) => {same};"
        yield f"    public override bool Equals(object? obj) => obj is {name} other && Equals(other);"
        yield f"    public override int GetHashCode() => ({', '.join(own for _, own in stored)}).GetHashCode();"
        yield f"    public static bool operator ==({name} left, {name} right) => left.Equals(right);"
        yield f"    public static bool operator !=({name} left, {name} right) => !left.Equals(right);"
        if "override string ToString" not in body:
            shown = re.findall(r"^ *public (?!static)\S+(?:, \S+)* (\w+) (?:=>|\{ get;)", body, re.MULTILINE)
            parts = ", ".join(f"{own} = {{{own}}}" for own in shown)
            yield f'    public override string ToString() => $"{name} {{{{ {parts} }}}}";'
        yield "}\n"


def file(namespace: str, usings: list[str], lines: Iterator[str]) -> str:
    head = "// <auto-generated>By hosts/csharp/generate.py.</auto-generated>\n"
    head += "#nullable enable\n#pragma warning disable CS0649, CS1591\n"
    head += "".join(f"using {using};\n" for using in usings)
    body = "".join(f"    {line}\n" if line else "\n" for line in "\n".join(lines).strip().split("\n"))
    return f"{head}\nnamespace {namespace}\n{{\n{body}}}\n"


def main() -> int:
    id_types = file("Ledger", ["System"], ids())
    written = [path.read_text(encoding="utf-8") for path in sorted(WRAPPER.glob("*.cs")) if ".g." not in path.name]
    usings = ["System", "System.Collections.Generic", "System.Numerics"]
    files = {
        "Interop/Native.g.cs": file("Ledger.Interop", ["System", "System.Runtime.InteropServices"], native()),
        "Header.g.cs": file("Ledger", [], constants()),
        "Ids.g.cs": id_types,
        "Equality.g.cs": file("Ledger", usings, equality(id_types + "".join(written))),
    }
    for name, text in files.items():
        if "--check" not in sys.argv:
            (WRAPPER / name).write_text(text, encoding="utf-8", newline="\n")
        elif (WRAPPER / name).read_text(encoding="utf-8") != text:
            print(f"{name} is stale: run hosts/csharp/generate.py", file=sys.stderr)
            return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
