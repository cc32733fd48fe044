"""What a text declares beside its definitions: the parent, interfaces, components and variables.

Each is turned into statements of the blueprint Domain, whose rules and cascades apply.
"""

import ast
from collections.abc import Iterable, Iterator
from typing import Any, TypeVar

from loomle_blueprint.api import Graph, Node, Variable, WireType, default_text_of, targets, template_of
from loomle_code import annotations, components, literals
from loomle_code.reading import blueprints
from loomle_code.spelling import identifier, is_spelled
from loomle_code.vocabulary import Vocabulary
from loomle_code.writing.problems import Problems, no_meaning, unknown
from loomle_code.writing.source import called, plain
from loomle_core.api import Local, Member, PatchRequest, PinType, SalError, Values, fold, pin_type_text, reflected, sal

T = TypeVar("T")
Statement = sal.Binding | sal.Form

_SUBJECT = Local("x")


def assign(*path: str, value: object) -> sal.Form:
    """`set x.path = value`."""
    return sal.Form("set", {"target": Member(_SUBJECT, path), "value": value})


def invoke(operation: str, on: str = "x", **arguments: object) -> sal.Form:
    return sal.Form("invoke", {"target": Local(on), "operation": operation, "args": arguments, "outputs": []})


def by_word(members: Iterable[T], word: str) -> T | None:
    """The member whose name code spells so."""
    members = list(members)
    exact = (each for each in members if getattr(each, "name") == word)  # noqa: B009
    spelled = (each for each in members if fold(identifier(getattr(each, "name"))) == fold(word))  # noqa: B009
    return next(exact, None) or next(spelled, None)


def _changes(stored: ast.expr | None, given: ast.expr, *path: str) -> Iterator[tuple[tuple[str, ...], ast.expr]]:
    """The members of a value that differ. To write one that does not could switch its override on."""
    if isinstance(stored, ast.Call) and isinstance(given, ast.Call) and called(stored) == called(given) == "dict":
        members = {each.arg: each.value for each in stored.keywords}
        for each in given.keywords:
            yield from _changes(members.get(each.arg), each.value, *path, str(each.arg))
    elif stored is None or ast.unparse(stored) != ast.unparse(given):
        yield path, given


class Declarations:
    def __init__(self, patch: PatchRequest[Any], vocabulary: Vocabulary, problems: Problems) -> None:
        self.patch, self.vocabulary, self.problems = patch, vocabulary, problems
        self.blueprint = vocabulary.blueprint
        self.has_changed = False
        self.added: list[str] = []

    def run(self, *statements: Statement, graph: Graph | None = None, **subjects: object) -> PatchRequest[Any]:
        self.has_changed = True
        target = targets.graph_target(graph) if graph else targets.blueprint_target(self.blueprint)
        return sal.run_nested(self.patch, target, statements, **subjects)

    def add(self, noun: str, name: str, entry: str, to: object = None, **fields: Any) -> Any:
        """Add something from the Blueprint's Palette, and return it."""
        is_member = noun in ("variable", "dispatcher") or name in ("t", "owner")
        bound = Member(Local("t"), (name,)) if is_member else Local(name)
        binding = sal.Binding(bound, sal.ObjectExpr({"palette": entry, **fields}))
        place = {"to": Local("owner")} if to else {}
        nested = self.run(binding, sal.Form("add", {"target": bound, **place}), owner=to)
        self.added += [f"{noun} {name}"] * (noun != "local variable")
        return nested.subject(bound)

    def refresh(self) -> None:
        """Look names up anew, after a change."""
        self.vocabulary = Vocabulary(self.patch.workspace, self.blueprint) if self.has_changed else self.vocabulary

    # The class.

    def bases(self, tree: ast.ClassDef) -> None:
        blueprint = self.blueprint
        if fold(tree.name.removesuffix("_C")) != fold(identifier(blueprint.name)):
            raise no_meaning(f"This Blueprint is `{identifier(blueprint.name)}`, not `{tree.name}`.")
        current = [each.path for each in (blueprint.parent_class, *(each.cls for each in blueprint.interfaces)) if each]
        words = {self.vocabulary.type_word(path) or path for path in current}
        for base in tree.bases:
            name = base.id if isinstance(base, ast.Name) else str(literals.constant(base))
            with self.problems.guard(base):
                found = None if name in words else self.vocabulary.reflection.require(name, ("class", "interface"))
                if found is None or found.path in current:
                    continue
                if found.kind == "class":
                    self.run(sal.Form("set", {"target": Member(Local("t"), ("ParentClass",)), "value": found.path}))
                elif not self.vocabulary.is_a(self.vocabulary.own, found.path):
                    self.run(invoke("ImplementInterface", "t", Interface=found.path))
                self.added.append(f"{'parent' if found.kind == 'class' else 'interface'} {name}")

    def member(self, statement: ast.Assign | ast.AnnAssign) -> None:
        target = statement.target if isinstance(statement, ast.AnnAssign) else statement.targets[0]
        value, annotation = statement.value, getattr(statement, "annotation", None)
        if isinstance(target, ast.Attribute) and value:
            path = tuple(ast.unparse(target).removeprefix("self.").split("."))
            self.run(sal.Form("set", {"target": Member(Local("t"), path), "value": self.data(value)}))
        elif not isinstance(target, ast.Name) or len(getattr(statement, "targets", ())) > 1:
            raise no_meaning("Declare one name at a time.")
        elif called(value) in ("widget", "animation"):
            if target.id not in self.vocabulary.variables(self.vocabulary.own):
                raise no_meaning(f"There is no {called(value)} `{target.id}`.", "Add it in the widget Domain first.")
        elif isinstance(value, ast.Call) and self._makes_struct(value):
            self._variable(target.id, annotation or value.func, value)
        elif isinstance(value, ast.Call) and called(value) not in ("", "variable", "LOCTABLE", *literals.STRUCTS):
            self._component(target.id, value)
        else:
            self._variable(target.id, annotation, value)

    def _makes_struct(self, value: ast.expr) -> bool:
        """Whether it is `S_Loot(Weight=2)`. Vectors and their like are literals."""
        found = called(value) not in ("", *literals.STRUCTS) and self.vocabulary.type_named(called(value))
        return bool(found and found.kind == "struct")

    # Components.

    def _component(self, word: str, call: ast.Call) -> None:
        vocabulary = self.vocabulary
        given = {str(each.arg): each.value for each in call.keywords}
        name = str(plain(given.pop("name"))) if "name" in given else word
        cls = str(plain(call.args[0])) if called(call) == "Component" and call.args else called(call)
        parent_word = ast.unparse(given.pop("parent")).removeprefix("self.") if "parent" in given else ""
        if len(call.args) > (called(call) == "Component"):
            raise no_meaning("A component takes only named arguments, such as `parent=Root`.")
        component = by_word(self.blueprint.components, word)
        is_same = component and cls in (component.class_path, vocabulary.type_word(component.class_path))
        path = "" if is_same else vocabulary.reflection.require(cls, ("class",)).path
        if component and path and path != component.class_path:
            raise no_meaning(f"`{word}` is a {component.class_path}.", f"To replace it, write `del {word}` first.")
        is_placed = not parent_word or (
            component and fold(identifier(blueprints.parent_name(component))) == fold(parent_word)
        )
        parent = None if is_placed else self.run().subject(Member(Local("t"), (parent_word,)))
        if is_new := component is None:
            # An offset decides whether it may become the root, so it cannot wait for a later `set`.
            offsets = {
                key: self.data(given.pop(key))
                for key in list(given)
                if fold(key) in ("relativelocation", "relativerotation")
            }
            component = self.add("component", name, f"blueprint.component:{path}", parent, **offsets)
        elif parent:
            self.run(sal.Form("move", {"target": _SUBJECT, "to": Local("parent")}), x=component, parent=parent)
        stored = components.values_of(vocabulary, component.template)
        for key, whole in given.items():
            before = ast.parse(stored[key], mode="eval").body if key in stored else None
            for steps, value in _changes(before, whole, key):
                with self.problems.guard(value):
                    if ast.unparse(value) != components.LEFT_AS_IT_IS:
                        self.run(assign(*steps, value=self.data(value)), x=component)
                    elif is_new and key not in stored:
                        message = f"`{word}.{key}` keeps its default, since `...` does not say what it is."
                        self.patch.out.warn("validation.code_value_left_out", message)

    def set_template(self, node: Node, given: dict[str, ast.expr]) -> None:
        """Give the component that a node adds these values, and no others."""
        template = template_of(self.vocabulary.kinds, node)
        assert template
        stored, values = components.values_of(self.vocabulary, template), Values(self.patch, template)
        changed = {key: each for key, each in given.items() if not (key in stored and is_spelled(each, stored[key]))}
        for key in stored:
            if key in changed or key not in given:
                values.reset(key)
        for key, value in changed.items():
            with self.problems.guard(value):
                values.set(key, self.data(value))

    def data(self, node: ast.expr) -> Any:
        """A constant as the value of a `set`."""
        match node:
            case ast.Call(ast.Name(name)) if name in literals.STRUCTS:
                given = {key: self.data(each) for key, each in literals.struct_arguments(name, node).items()}
                return sal.ObjectExpr({key: given.get(key, int(key == "A")) for key in literals.STRUCTS[name]})
            case ast.Call(ast.Name(), [], keywords):
                return sal.ObjectExpr({str(each.arg): self.data(each.value) for each in keywords})
            case ast.Dict(keys, values) if all(keys):
                return sal.ObjectExpr(
                    {str(self.data(key)): self.data(each) for key, each in zip(keys, values, strict=True) if key}
                )
            case ast.List(items) | ast.Tuple(items) | ast.Set(items):
                return [self.data(each) for each in items]
            case ast.Attribute(ast.Name(enum), word):
                found = self.vocabulary.type_named(enum)
                return (found and literals.entry_named(self.vocabulary, found.path, word)) or word
            case ast.Name(word):
                found = self.vocabulary.type_named(word)
                return found.path if found and found.is_class else word
            case ast.Constant(value) if isinstance(value, str | int | float | None):
                return value
        raise no_meaning(f"`{ast.unparse(node)[:80]}` must be a constant.")

    # Variables.

    def type_text(self, node: ast.expr) -> str:
        with self.problems.at(node):
            return pin_type_text(annotations.pin_type(self.vocabulary, node))

    def _variable(self, word: str, annotation: ast.expr | None, value: ast.expr | None) -> None:
        options: dict[str, object] = {}
        if isinstance(value, ast.Call) and called(value) == "variable":
            options = {
                str(each.arg): each.value.id if isinstance(each.value, ast.Name) else plain(each.value)
                for each in value.keywords
            }
            value = value.args[0] if value.args else None
            known = [*blueprints.VARIABLE_FLAGS, "notify", "name"]
            if wrong := next((key for key in options if key not in known), None):
                raise unknown(f"A variable has no option `{wrong}`.", wrong, known)
        variable = by_word(self.blueprint.variables, word)
        if variable is None:
            natural = literals.type_of(self.vocabulary, value) if value and not annotation else None
            if not annotation and natural is None:
                raise no_meaning(f"`{word}` needs a type.", f"Write `{word}: type = value`.")
            spelled = self.type_text(annotation) if annotation else natural and (natural.target or natural.category)
            variable = self.add("variable", str(options.get("name", word)), "blueprint.variable", type=spelled)
        elif annotation:
            self.retype(variable, annotation)
        if value:
            self.set_default(variable, value)
        self._set_options(variable, options)

    def retype(self, variable: Variable, annotation: ast.expr) -> None:
        with self.problems.at(annotation):
            if not annotations.is_written_as(self.vocabulary, variable.type, annotation):
                self.run(assign("type", value=self.type_text(annotation)), x=variable)

    def set_default(self, variable: Variable, value: ast.expr | None) -> None:
        if value and literals.constant(value) is ... and isinstance(value, ast.Constant):
            return
        kind = WireType.of(variable.type)
        printed = literals.spell_default(self.vocabulary, kind, default_text_of(variable))
        if value and printed and is_spelled(value, printed):
            return
        with self.problems.at(value or ast.Pass()):
            given = self.default(variable.type, value) if value else ""
            if given in ("", []) and printed:
                self.run(sal.Form("reset", {"target": Member(_SUBJECT, ("DefaultValue",))}), x=variable)
            elif given not in ("", []) and not (
                isinstance(given, str) and literals.spell_default(self.vocabulary, kind, given) == printed
            ):
                self.run(assign("DefaultValue", value=given), x=variable)

    def default(self, saved: PinType, value: ast.expr) -> Any:
        kind = WireType.of(saved)
        if isinstance(value, ast.Dict) and not value.keys:
            return ""
        if (kind.container or kind.category == "struct") and isinstance(value, ast.List | ast.Set | ast.Dict):
            return self.data(value)
        if kind.category == "struct" and not kind.container and self._makes_struct(value):
            if (made := self.vocabulary.type_named(called(value))) and made.path != kind.target:
                raise SalError(literals.WRONG_TYPE, f"`{called(value)}` is not a {kind.target_name}.")
            return self.data(value)
        if kind.container and isinstance(text := literals.constant(value), str):
            return text
        return literals.text_to_store(kind, literals.text_of(self.vocabulary, kind, value))

    def _set_options(self, variable: Variable, options: dict[str, object]) -> None:
        current = blueprints.variable_options(variable)
        flags = before = int(variable.record.get("PropertyFlags", 0))
        wanted = {word: options[word] for word in blueprints.VARIABLE_FLAGS if word in options}
        if wrong := next((word for word, each in wanted.items() if not isinstance(each, bool)), None):
            raise SalError(literals.WRONG_TYPE, f"`{wrong}` is True or False.")
        if wanted.get("expose_on_spawn") and "expose_on_spawn" not in current:
            wanted.setdefault("editable", True)  # Unreal exposes only what an instance can edit
        for word, is_on in wanted.items():
            bit = int(blueprints.VARIABLE_FLAGS[word]) | (
                int(reflected.CPF.RepNotify) if word == "replicated" and not is_on else 0
            )
            if is_on != (word in current):
                flags = flags | bit if is_on != (word == "editable") else flags & ~bit
        statements = [assign("PropertyFlags", value=str(flags))] * (flags != before)
        if wanted.get("expose_on_spawn", "expose_on_spawn" in current) != ("expose_on_spawn" in current):
            entries = {
                each.get("DataKey"): each.get("DataValue", "") for each in variable.record.get("MetaDataArray", ())
            }
            entries.pop("ExposeOnSpawn", None)
            entries |= {"ExposeOnSpawn": "true"} if wanted["expose_on_spawn"] else {}
            listed = [sal.ObjectExpr({"DataKey": key, "DataValue": each}) for key, each in entries.items()]
            statements.append(assign("MetaDataArray", value=listed))
        notify = options.get("notify", None if wanted.get("replicated") is False else variable.rep_notify)
        if notify != variable.rep_notify and identifier(str(variable.rep_notify)) != notify:
            statements.append(assign("RepNotifyFunc", value=str(notify or "")))
        if statements:
            self.run(*statements, x=variable)
