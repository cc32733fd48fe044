"""The decorators and the `def` line of a definition."""

from loomle_blueprint.api import Graph, WireType, overrides, parent_calls, signatures
from loomle_code import literals, shapes
from loomle_code.annotations import annotation
from loomle_code.reading.forms import Forms, call
from loomle_code.reading.generic import entry_of, fields_of
from loomle_code.reading.text import Definition
from loomle_code.shapes import Shape, word_of
from loomle_code.spelling import identifier, quote, unprefixed
from loomle_code.states import STATE_WORDS, state_of
from loomle_code.vocabulary import Function, Vocabulary
from loomle_core.api import Export, fold, reflected, uasset

FUNC = reflected.FUNC
REPLICATION = {"server": FUNC.NetServer, "client": FUNC.NetClient, "multicast": FUNC.NetMulticast}
FUNCTION_FLAGS = {"pure": FUNC.BlueprintPure, "const": FUNC.Const, "private": FUNC.Private, "protected": FUNC.Protected}
INPUT_WORDS = {"Key": "key", "InputAction": "input_action", "InputAxis": "input_axis"}
"""What `@on` can call, with the verb of its Palette id."""

REPLACES = "replaces_parent"

_INPUT_CLASSES = {"K2Node_InputKey": "Key", "K2Node_InputAction": "InputAction", "K2Node_InputAxisEvent": "InputAxis"}
_NAMED = (shapes.EVENT, shapes.CUSTOM_EVENT, shapes.ENTRY, shapes.TUNNEL)


def is_head(node: Export, shape: Shape) -> bool:
    """Whether execution starts at it."""
    name = node.class_name
    if name == shapes.TUNNEL:
        return bool(node.properties.get("bCanHaveOutputs"))
    starts = bool(shape.exits) and not shape.entries and name not in (shapes.MACRO, shapes.COMPOSITE)
    return starts or name in (shapes.TIMELINE, shapes.ENTRY)


def definitions_of(vocabulary: Vocabulary, graph: Graph, node: Export, shape: Shape) -> list[Definition]:
    """One for an event or function. An input or Timeline has one for each exit that is used."""
    if node.class_name not in _NAMED:
        used = [pin for pin in shape.exits if shapes.ends(pin)] or shape.exits[:1]
        source = source_of(vocabulary, node)
        names = [f"{source}.{word_of(shape.exit_words, pin)}" if len(shape.exits) > 1 else source for pin in used]
        return [Definition(graph, node, pin, name, "_", source) for pin, name in zip(used, names, strict=True)]
    name = vocabulary.spec(node).member if node.class_name in _NAMED[:2] else graph.name
    if node.class_name == shapes.EVENT and name == "None":
        name = node.properties.get("CustomFunctionName", name)
    word = identifier(name)
    if is_override(graph, node):
        known = vocabulary.events.get(word)
        word = (vocabulary.word_for(known, vocabulary.event) or word) if known else unprefixed(name)
    return [Definition(graph, node, shape.exits[0] if shape.exits else None, name, word)]


def is_override(graph: Graph, node: Export) -> bool:
    return node.class_name == shapes.EVENT or (
        node.class_name == shapes.ENTRY and not node.properties.get("bIsEditable")
    )


def parent_handler(vocabulary: Vocabulary, word: str) -> Function | None:
    """The parent's function that an override of this name would keep from running."""
    function, blueprint = vocabulary.event(word), vocabulary.blueprint
    if function is None or any(each.cls and each.cls.path == function.owner for each in blueprint.interfaces):
        return None
    return function if parent_calls.is_handled_above(vocabulary.workspace, blueprint, function) else None


def parent_calls_in(vocabulary: Vocabulary, graph: Graph, function: Function) -> list[Export]:
    calls = (each.export for each in graph.nodes_of(shapes.PARENT_CALL))
    return [each for each in calls if fold(vocabulary.spec(each).member) == fold(function.name)]


def source_of(vocabulary: Vocabulary, node: Export | None) -> str:
    """What `@on` calls the node. Empty for a definition that goes by its name."""
    if node is None or node.class_name in _NAMED:
        return ""
    spec, name = vocabulary.spec(node), node.class_name
    if name in ("K2Node_ComponentBoundEvent", shapes.ANIMATION_EVENT):
        return f"{identifier(spec.scope)}.{identifier(spec.member)}"
    if name == "K2Node_ActorBoundEvent" and (word := vocabulary.placed_actors.word_for(spec.scope)):
        event = vocabulary.variable(node.properties["EventOwner"].class_path, identifier(spec.member))
        if event and not vocabulary.variable(vocabulary.own, word, loosely=True):
            return f"{word}.{identifier(spec.member)}"
    if name == shapes.TIMELINE:
        return identifier(spec.member)
    if name == "K2Node_EnhancedInputAction" and spec.owner:
        return identifier(uasset.short_name(spec.owner))
    if name in _INPUT_CLASSES:
        return call(_INPUT_CLASSES[name], quote(spec.member), *fields_of(vocabulary, node)).text
    return call("Node", quote(entry_of(vocabulary, node)), *fields_of(vocabulary, node)).text


def header(forms: Forms, definition: Definition, is_placeholder: bool, copy: int) -> list[str]:
    node, graph, vocabulary = definition.head, definition.graph, forms.vocabulary
    if node is None:
        return ["def detached():"]
    decorators, parameters, returns = [], list(forms.shape(node).parameters), ""
    if definition.source:
        decorators.append(
            call("on", definition.name, *_event_class(vocabulary, node), *[f"copy={copy}"] * (copy > 1)).text
        )
    elif is_override(graph, node):
        decorators += _override_words(vocabulary, definition, node)
        function = None if is_placeholder else parent_handler(vocabulary, definition.word)
        if function and not parent_calls_in(vocabulary, graph, function):
            decorators.append(REPLACES)
    else:
        decorators += _own_words(vocabulary, definition, node)
        outputs = [] if node.class_name == shapes.CUSTOM_EVENT else signatures.Side(graph, True).parameters
        parameters, returns = _parameters(vocabulary, node), _returns(vocabulary, outputs)
        names = [definition.name, *(each.name for each in (*node.user_pins, *outputs, *graph.local_variables))]
        if spelled := [quote(name) for name in names if identifier(name) != name]:
            decorators.append(call("named", *spelled).text)
    if state_of(node) != "Enabled" and not is_placeholder:
        decorators.append(STATE_WORDS[state_of(node)])
    return [*(f"@{each}" for each in decorators), f"def {definition.word}({', '.join(parameters)}){returns}:"]


def _event_class(vocabulary: Vocabulary, node: Export) -> list[str]:
    """The class of a component's event, where no source says that the component is one."""
    spec = vocabulary.spec(node)
    holder = vocabulary.variable(vocabulary.own, identifier(spec.scope)) if spec.scope and spec.owner else None
    if holder is None or vocabulary.variable(holder.type.target, identifier(spec.member)):
        return []
    return [f"assume={vocabulary.type_word(spec.owner) or quote(spec.owner)}"]


def _override_words(vocabulary: Vocabulary, definition: Definition, node: Export) -> list[str]:
    found = vocabulary.event(definition.word)
    is_other = found and node.class_name == shapes.EVENT and fold(found.owner) != fold(vocabulary.spec(node).owner)
    if found is None or is_other or fold(found.name) != fold(definition.name):
        owner = vocabulary.spec(node).owner
        is_named = node.class_name == shapes.EVENT and vocabulary.event_of(owner, definition.word)
        return [f"override({vocabulary.type_word(owner) or quote(owner)})" if is_named else "override"]
    return ["function", "override"] * (
        node.class_name == shapes.ENTRY and overrides.can_be_event(found) and found.name != "UserConstructionScript"
    )


def _own_words(vocabulary: Vocabulary, definition: Definition, node: Export) -> list[str]:
    is_ambiguous = vocabulary.event(definition.word) is not None
    if node.class_name == shapes.TUNNEL:
        return ["macro" if definition.graph.listed_in else "collapsed"]
    if node.class_name == shapes.ENTRY:
        if definition.graph.listed_in == "DelegateSignatureGraphs":
            return ["dispatcher"]
        flags = node.properties.get("ExtraFlags", 0)
        return ["function"] * is_ambiguous + [word for word, bit in FUNCTION_FLAGS.items() if flags & bit]
    flags = node.properties.get("FunctionFlags", 0)
    words = [word for word, bit in REPLICATION.items() if flags & bit]
    words += ["reliable"] * bool(words and flags & FUNC.NetReliable)
    words += ["call_in_editor"] * bool(node.properties.get("bCallInEditor"))
    return ["custom_event", *words] if is_ambiguous else words or ["event"]


def _parameters(vocabulary: Vocabulary, node: Export) -> list[str]:
    shown, defaults = [], []
    for each in node.user_pins:
        default = default_of(vocabulary, WireType.of(each.type), each.default_value)
        written = annotation(vocabulary, each.type, node.class_name == shapes.CUSTOM_EVENT)
        shown.append(f"{identifier(each.name)}: {written}{default}")
        defaults.append(bool(default))
    if defaults != sorted(defaults):  # only after a `*` can a parameter without a default follow one with a default
        shown.insert(defaults.index(True), "*")
    return shown


def _returns(vocabulary: Vocabulary, outputs: list[uasset.UserPin]) -> str:
    types = {identifier(each.name): annotation(vocabulary, each.type) for each in outputs}
    if list(types) == ["ReturnValue"]:
        return f" -> {types['ReturnValue']}"
    return f" -> dict({', '.join(f'{word}={each}' for word, each in types.items())})" if types else ""


def default_of(vocabulary: Vocabulary, kind: WireType, text: str) -> str:
    """` = value` for a declaration, or nothing where its default is its type's zero."""
    shown = literals.spell_default(vocabulary, kind, text)
    return f" = {shown}" if shown else ""
