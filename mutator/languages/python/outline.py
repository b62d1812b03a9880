"""Prints the outline of each Python file that is named. ../outline/outline.hpp has the format."""

from __future__ import annotations

import ast
import io
import itertools
import json
import re
import sys
import tokenize
import warnings
from typing import Any, Iterator

SPELLING_IN_C: dict[type, str] = {
    ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!=", ast.Is: "==",
    ast.IsNot: "!=", ast.In: "==", ast.NotIn: "!=", ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/",
    ast.FloorDiv: "/", ast.Mod: "%", ast.USub: "-", ast.Not: "!", ast.And: "&&", ast.Or: "||",
}
NOT_CODE = {"annotation", "returns", "pattern", "type_params", "targets", "target"}
EXITS = re.compile(rb"(sys\.exit|exit|quit|os\._exit|os\.abort)")
NEVER = re.compile(rb"\b(NoReturn|Never)['\"]?$")
LOGGER = re.compile(rb"(self\.)?_?(log|logger|logging)\.(debug|info|warning|error|exception|critical)", re.I)
NOT_AT_RUN_TIME = re.compile(rb"(typing\.)?TYPE_CHECKING|__name__ *== *['\"]__main__['\"]")
BEFORE_TOKEN = re.compile(rb"(?:[\s()\\]|#[^\r\n]*)*")
TOKEN = re.compile(rb"is[\s\\]+not\b|not[\s\\]+in\b|(?:is|in|not|and|or)\b|//|[<>=!]=|.")


def is_text(node: ast.AST) -> bool:
    if isinstance(node, ast.BinOp):
        return isinstance(node.op, ast.Add) and (is_text(node.left) or is_text(node.right))
    is_literal = isinstance(node, ast.Constant) and isinstance(node.value, (str, bytes))
    return is_literal or isinstance(node, ast.JoinedStr)


def is_pure(node: ast.AST) -> bool:
    if isinstance(node, ast.Call):
        is_len = isinstance(node.func, ast.Name) and node.func.id == "len"
        return is_len and all(isinstance(one, ast.Name) for one in node.args)
    if isinstance(node, ast.UnaryOp):
        return isinstance(node.operand, ast.Constant)
    return isinstance(node, ast.Name) or (isinstance(node, ast.Constant) and not is_text(node))


def is_docstring(node: ast.AST) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def is_preamble(node: ast.AST) -> bool:
    return is_docstring(node) or (isinstance(node, ast.ImportFrom) and node.module == "__future__")


class Outliner:
    def __init__(self, source: bytes) -> None:
        self.source = source
        self.encoding = tokenize.detect_encoding(io.BytesIO(source).readline)[0].replace("-sig", "")
        mark = 3 if source.startswith(b"\xef\xbb\xbf") else 0
        self.lines = source[mark:].splitlines(keepends=True)
        self.starts = list(itertools.accumulate(map(len, self.lines), initial=mark))
        self.found: dict[str, list[Any]] = {"sites": [], "points": [], "ifs": []}
        self.conditions: set[ast.AST] = set()
        self.exits = EXITS

    def offset(self, line: int, column: int) -> int:
        """Columns count the bytes of UTF-8, whatever the file's encoding."""
        if self.encoding != "utf-8":
            head = self.lines[line - 1].decode(self.encoding).encode()[:column].decode()
            column = len(head.encode(self.encoding))
        return self.starts[line - 1] + column

    def range(self, node: Any) -> list[int]:
        return [self.offset(node.lineno, node.col_offset), self.offset(node.end_lineno, node.end_col_offset)]

    def text(self, node: ast.AST) -> bytes:
        return self.source[slice(*self.range(node))]

    def token_after(self, offset: int) -> list[int]:
        gap = BEFORE_TOKEN.match(self.source, offset)
        token = TOKEN.match(self.source, gap.end() if gap else offset)
        return list(token.span()) if token else [offset, offset]

    def comments(self) -> Iterator[list[int]]:
        lines = iter(line.decode(self.encoding).rstrip("\r\n") + "\n" for line in self.lines)
        for token in tokenize.generate_tokens(lambda: next(lines, "")):
            if token.type == tokenize.COMMENT:
                line, column = token.start
                head = self.lines[line - 1].decode(self.encoding)[:column]
                begin = self.starts[line - 1] + len(head.encode(self.encoding))
                yield [begin, begin + len(token.string.encode(self.encoding))]

    def prologue(self, module: ast.Module) -> int:
        first = next(itertools.filterfalse(is_preamble, module.body), None)
        if first is None:
            return len(self.source)
        decorators = getattr(first, "decorator_list", [])
        if decorators:
            return self.source.rindex(b"@", 0, self.range(decorators[0])[0])
        return self.range(first)[0]

    def site(self, target: str, node: ast.AST, context: dict[str, Any], **more: Any) -> None:
        place = {"target": target, "range": self.range(node), "isCondition": node in self.conditions}
        self.found["sites"].append({**place, **context, **more})

    def calls(self, node: ast.AST, names: re.Pattern[bytes]) -> bool:
        call = node.value if isinstance(node, ast.Expr) else None
        return isinstance(call, ast.Call) and names.fullmatch(self.text(call.func)) is not None

    def leaves(self, block: list[ast.stmt]) -> bool:
        jumps = (ast.Return, ast.Raise, ast.Break, ast.Continue)
        return any(isinstance(one, jumps) or self.calls(one, self.exits) for one in block)

    def never_returns(self, function: ast.FunctionDef) -> bool:
        if function.returns is not None and NEVER.search(self.text(function.returns)):
            return True
        last = function.body[-1]
        raises = isinstance(last, ast.Raise) and b"NotImplemented" not in self.text(last)
        ways_back = (ast.Return, ast.Yield, ast.YieldFrom)
        comes_back = any(isinstance(one, ways_back) for one in ast.walk(function))
        return (raises or self.calls(last, EXITS)) and not comes_back

    def learn_exits(self, module: ast.Module) -> None:
        """The names of which no function in this file returns."""
        functions = [node for node in ast.walk(module) if isinstance(node, ast.FunctionDef)]
        returning = {one.name for one in functions if not self.never_returns(one)}
        names = {one.name.encode(self.encoding, "replace") for one in functions if one.name not in returning}
        own = (rb"|(self\.|cls\.)?" + re.escape(name) for name in names)
        self.exits = re.compile(EXITS.pattern + b"".join(own))

    def condition(self, node: ast.expr, context: dict[str, Any], value: bool = True) -> None:
        if not isinstance(node, ast.Constant):
            self.conditions.add(node)
            self.site("condition", node, context, value=value)
            self.operands(node, context)

    def operands(self, node: ast.expr, context: dict[str, Any]) -> None:
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
            self.operands(node.operand, context)
        if isinstance(node, ast.BoolOp):
            for operand in node.values:
                if not isinstance(operand, ast.Constant):
                    self.site("operand", operand, context, value=isinstance(node.op, ast.And))
                self.operands(operand, context)

    def if_statement(self, node: ast.If, context: dict[str, Any]) -> dict[str, Any]:
        """Returns the context of its condition."""
        header = [self.range(node)[0], self.token_after(self.range(node.test)[1])[1]]
        self.found["ifs"].append({"header": header, "condition": self.range(node.test)})
        own: dict[str, Any] = {**context, "inGuard": self.leaves(node.body + node.orelse)}
        if NOT_AT_RUN_TIME.fullmatch(self.text(node.test)):
            own["skipped"] = "decided by how the file is run"
        self.condition(node.test, own, not own["inGuard"] or self.leaves(node.body))
        return own

    def between(self, target: str, node: ast.AST, op: ast.AST, sides: list[ast.expr], context: dict[str, Any],
                **more: Any) -> None:
        left, right = map(self.range, sides)
        if type(op) in SPELLING_IN_C:
            self.site(target, node, context, token=self.token_after(left[1]), op=SPELLING_IN_C[type(op)],
                      **{"left": left, "right": right, **more})

    def operators(self, node: ast.AST, context: dict[str, Any]) -> None:
        if isinstance(node, ast.Compare):
            sides = [node.left, *node.comparators]
            for at, op in enumerate(node.ops):
                self.between("binary", node, op, sides[at:at + 2], context,
                             isPure=len(sides) == 2 and all(map(is_pure, sides)),
                             isCondition=len(sides) == 2 and node in self.conditions)
        elif isinstance(node, ast.BinOp) and not is_text(node) and not is_text(node.left):
            self.between("binary", node, node.op, [node.left, node.right], context)
        elif isinstance(node, ast.BoolOp):
            begin, end = self.range(node)
            token = self.token_after(self.range(node.values[-2])[1])
            self.between("logical", node, node.op, node.values[-2:], context,
                         left=[begin, token[0]], right=[token[1], end])
        elif isinstance(node, ast.UnaryOp) and type(node.op) in SPELLING_IN_C:
            begin = self.range(node)[0]
            token = [begin, begin + (3 if isinstance(node.op, ast.Not) else 1)]
            self.site("prefix", node, context, token=token, op=SPELLING_IN_C[type(node.op)])

    def values(self, node: ast.AST, context: dict[str, Any]) -> None:
        if isinstance(node, ast.Constant) and isinstance(node.value, (bool, str)):
            target = "boolean" if isinstance(node.value, bool) else "string"
            self.site(target, node, context, value=node.value != "")
        value = getattr(node, "value", None)
        if not isinstance(value, ast.expr) or (isinstance(value, ast.Constant) and value.value is None):
            return
        # Without its `yield` a function would be no generator.
        if any(isinstance(one, (ast.Yield, ast.YieldFrom)) for one in ast.walk(value)):
            return
        if isinstance(node, ast.Return):
            self.site("return", value, context)
        elif isinstance(node, (ast.Assign, ast.AnnAssign)) and context["function"]:
            self.site("assignment", value, context)
        elif isinstance(node, ast.Expr) and isinstance(value, (ast.Call, ast.Await)):
            if not self.calls(node, EXITS):
                self.site("call", value, context)

    def probe_point(self, node: ast.stmt) -> None:
        items = getattr(node, "items", None)
        first = items[0].context_expr if items else next(
            (getattr(node, name) for name in ("test", "iter", "subject") if hasattr(node, name)), None)
        whole = self.range(node)
        if hasattr(node, "body") or hasattr(node, "cases"):
            if first is not None:
                point = {"form": "expression", "extent": whole, "range": self.range(first)}
                self.found["points"].append(point)
        elif not is_preamble(node) and not isinstance(node, (ast.Global, ast.Nonlocal)):
            self.found["points"].append({"form": "statement", "extent": whole, "range": whole})

    def visit(self, node: ast.AST, context: dict[str, Any]) -> None:
        if isinstance(node, ast.stmt):
            self.probe_point(node)
            context = {**context, "inGuard": False}
            branches = node.body + node.orelse if isinstance(node, ast.If) else [node]
            if all(self.calls(one, LOGGER) for one in branches):
                context["skipped"] = "only logs"
        # Before Python 3.12, the places inside an f-string are not reliable.
        if is_docstring(node) or type(node).__name__ in ("Assert", "JoinedStr", "TemplateStr", "TypeAlias"):
            return
        if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)):
            context = {**context, "function": context["scope"] + node.name}
        if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
            context = {**context, "scope": context["scope"] + node.name + "."}
        of_test = self.if_statement(node, context) if isinstance(node, ast.If) else context
        tests = [node.test] if isinstance(node, (ast.While, ast.IfExp)) else getattr(node, "ifs", [])
        for test in tests:
            self.condition(test, {**context, "inGuard": False})
        if guard := getattr(node, "guard", None):  # Of a `case`.
            of_test = {**context, "inGuard": self.leaves(getattr(node, "body"))}
            self.condition(guard, of_test)
        self.operators(node, context)
        self.values(node, context)
        for name, children in ast.iter_fields(node):
            for child in children if isinstance(children, list) else [children]:
                if isinstance(child, ast.AST) and name not in NOT_CODE:
                    self.visit(child, of_test if name in ("test", "guard") else context)


def outline_of(name: str) -> dict[str, Any]:
    with open(name, "rb") as file:
        source = file.read()
    try:
        module = ast.parse(source)
    except (SyntaxError, ValueError) as error:
        version = "%d.%d" % sys.version_info[:2]
        place = f"line {getattr(error, 'lineno', 1)}, in Python {version}"
        return {"error": f"{getattr(error, 'msg', error)} ({place})"}
    outliner = Outliner(source)
    outliner.learn_exits(module)
    outliner.visit(module, {"function": "", "scope": ""})
    return {"prologue": outliner.prologue(module), "comments": list(outliner.comments()), **outliner.found}


warnings.simplefilter("ignore")
sys.setrecursionlimit(20_000)
for argument in sys.argv[1:]:
    print(json.dumps(outline_of(argument)))
