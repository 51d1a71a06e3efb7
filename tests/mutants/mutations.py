"""The mutants of a package, and an import of it that holds them all, each behind a switch.

No file is changed. With every switch off the code behaves as written, and notes which mutants would have
made a difference. A test that notes nothing for a mutant runs the same with it, so it need not be run.
"""

import ast
import copy
import sys
from dataclasses import dataclass
from importlib.machinery import PathFinder, SourceFileLoader
from pathlib import Path

MOVED = {ast.Lt: ast.LtE, ast.LtE: ast.Lt, ast.Gt: ast.GtE, ast.GtE: ast.Gt}
REVERSED = {
    ast.Eq: ast.NotEq,
    ast.NotEq: ast.Eq,
    ast.In: ast.NotIn,
    ast.NotIn: ast.In,
    ast.Is: ast.IsNot,
    ast.IsNot: ast.Is,
}


@dataclass(frozen=True)
class Mutant:
    number: int
    path: Path
    line: int
    kind: str
    change: str


class Program:
    """The modules under `folder`. The rewritten code calls this object as `__program__`."""

    def __init__(self, folder):
        self.mutants = []
        self.active = None
        """The number of the mutant that is switched on."""
        self.on_note = lambda number: None
        """Hears of each mutant that would have made a difference just now."""
        self._code = {}
        for path in sorted(folder.rglob("*.py")):
            tree = _Rewriter(path, self.mutants).visit(ast.parse(path.read_text()))
            self._code[str(path)] = compile(ast.fix_missing_locations(tree), path, "exec")

    def install(self):
        sys.meta_path.insert(0, self)

    def find_spec(self, name, path, target=None):
        spec = PathFinder.find_spec(name, path, target) if path else None
        if spec is None or spec.origin not in self._code:
            return None
        spec.loader = _Loader(name, spec.origin, self)
        return spec

    def execute(self, path, namespace):
        namespace["__program__"] = self
        exec(self._code[path], namespace)

    def note(self, number, value):
        self.on_note(number)
        return value

    def note_if_true(self, number, value):
        return self.note(number, value) if value else value

    def note_if_false(self, number, value):
        return value if value else self.note(number, value)

    def note_if_different(self, number, value, mutated):
        return value if value == mutated else self.note(number, value)


class _Loader(SourceFileLoader):
    def __init__(self, name, path, program):
        super().__init__(name, path)
        self._program = program

    def exec_module(self, module):
        self._program.execute(self.path, vars(module))


class _Rewriter(ast.NodeTransformer):
    """Turns an expression into `mutated if __program__.active == number else expression`."""

    def __init__(self, path, mutants):
        self._path, self._mutants = path, mutants
        self._conditions = set()
        """The expressions of which only the truth counts."""

    def visit_If(self, node):
        test, node.test = node.test, None
        self.generic_visit(node)
        node.test = self._condition(test, always=(True, False))
        return node

    def visit_IfExp(self, node):
        return self.visit_If(node)

    def visit_match_case(self, node):
        guard, node.guard = node.guard, None
        self.generic_visit(node)
        node.guard = guard and self._condition(guard, always=(True, False))
        return node

    def visit_comprehension(self, node):
        filters, node.ifs = node.ifs, []
        self.generic_visit(node)
        node.ifs = [self._condition(each, always=(True,)) for each in filters]
        return node

    def visit_BoolOp(self, node):
        written, neutral = copy.deepcopy(node), isinstance(node.op, ast.And)
        if node in self._conditions:
            self._conditions.update(node.values)
        result = self.generic_visit(node)
        for index, operand in enumerate(written.values):
            rest = list(written.values)
            rest[index : index + 1] = [_forced(operand, neutral)] if _assigns(operand) else []
            change = f"`{ast.unparse(operand)}` dropped from its `{'and' if neutral else 'or'}`"
            number = self._add(operand, "dropped operand", change)
            is_the_value = operand is written.values[-1] and node not in self._conditions
            how = "note" if is_the_value else _note_unless(neutral)
            node.values[index] = _call(how, number, node.values[index])
            result = _switch(number, ast.BoolOp(node.op, rest) if rest[1:] else rest[0], result)
        return result

    def visit_UnaryOp(self, node):
        if not isinstance(node.op, ast.Not):
            return self.generic_visit(node)
        number = self._add(node, "dropped not", f"`{ast.unparse(node)}` without its `not`")
        mutated = ast.UnaryOp(ast.Not(), copy.deepcopy(node))
        self._conditions.add(node.operand)
        return _switch(number, mutated, _call("note", number, self.generic_visit(node)))

    def visit_Compare(self, node):
        written = copy.deepcopy(node)
        result = self.generic_visit(node)
        for index, operator in enumerate(map(type, written.ops)):
            mutated = copy.deepcopy(written)
            mutated.ops[index] = (MOVED | REVERSED)[operator]()
            kind = "moved comparison" if operator in MOVED else "reversed comparison"
            number = self._add(node, kind, f"`{ast.unparse(written)}` to `{ast.unparse(mutated)}`")
            if operator in MOVED and len(written.ops) == 1:  # Reconcilers are pure, so both may be evaluated.
                noting = _call("note_if_different", number, result, mutated)
            else:
                noting = _call("note", number, result)
            result = _switch(number, mutated, noting)
        return result

    def _condition(self, node, *, always):
        written = copy.deepcopy(node)
        self._conditions.add(node)
        result = self.visit(node)
        for value in always:
            number = self._add(written, "dropped condition", f"`if {ast.unparse(written)}` to `if {value}`")
            result = _switch(number, _forced(written, value), _call(_note_unless(value), number, result))
        return result

    def _add(self, node, kind, change):
        self._mutants.append(Mutant(len(self._mutants), self._path, node.lineno, kind, change))
        return len(self._mutants) - 1


def _assigns(node):
    return any(isinstance(each, ast.NamedExpr) for each in ast.walk(node))


def _forced(node, value):
    """A `:=` stays, because any test at all would catch the NameError."""
    if _assigns(node):
        return ast.IfExp(node, ast.Constant(value), ast.Constant(value))
    return ast.Constant(value)


def _note_unless(value):
    return "note_if_false" if value else "note_if_true"


def _program(attribute):
    return ast.Attribute(ast.Name("__program__", ast.Load()), attribute, ast.Load())


def _call(method, number, *arguments):
    return ast.Call(_program(method), [ast.Constant(number), *arguments], [])


def _switch(number, mutated, otherwise):
    return ast.IfExp(ast.Compare(_program("active"), [ast.Eq()], [ast.Constant(number)]), mutated, otherwise)
