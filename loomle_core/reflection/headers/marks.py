"""The specifiers and metadata inside UCLASS(...), UPROPERTY(...) and their kin, which are not C++."""

import re
from collections.abc import Iterator

from .records import Marks

_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|[(),=]|[^\s(),="]+', re.DOTALL)
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", '"': '"', "'": "'", "\\": "\\", "\n": ""}
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|.)", re.DOTALL)

_META_KEYS = """AdvancedDisplay AllowAbstract AllowPrivateAccess AllowedClasses ArrayParm ArrayTypeDependentParams
AutoCreateRefTerm BindWidget BindWidgetAnim BindWidgetAnimOptional BindWidgetOptional Bitflags Bitmask BitmaskEnum
BlueprintAutocast BlueprintBaseOnly BlueprintGetter BlueprintInternalUseOnly BlueprintProtected BlueprintSetter
BlueprintSpawnableComponent BlueprintThreadSafe BlueprintType Blueprintable CallInEditor CallableWithoutWorldContext
CannotImplementInterfaceInBlueprint Categories Category ClampMax ClampMin CommutativeAssociativeBinaryOperator
CompactNodeTitle CustomStructureParam DefaultToSelf DeprecatedFunction DeprecatedProperty DeprecationMessage
DeterminesOutputType DevelopmentOnly DisplayName DynamicOutputParam EditCondition ExpandBoolAsExecs ExpandEnumAsExecs
ExposeOnSpawn FieldNotify HasNativeBreak HasNativeMake Hidden HideCategories HidePin HideSelfPin
InlineEditConditionToggle InternalUseParam IsBlueprintBase Keywords Latent LatentInfo MapKeyParam MapParam MapValueParam
NativeBreakFunc NativeMakeFunc NotBlueprintType NotBlueprintable ReturnDisplayName SetParam ShortTooltip ShowCategories
PrioritizeCategories SparseClassDataType ToolTip UIMax UIMin UnsafeDuringActorConstruction WorldContext"""
META_SPELLINGS = {key.lower(): key for key in _META_KEYS.split()}
"""Unreal ignores the case of keys, and people type them in every way."""


def unescape(text: str) -> str:
    def plain(match: re.Match[str]) -> str:
        if len(match[1]) > 1 and not 0xD800 <= (code := int(match[1][1:], 16)) <= 0xDFFF:
            return chr(code)
        return _ESCAPES.get(match[1], match[0])

    return _ESCAPE.sub(plain, text)


def parse_marks(text: str) -> Marks:
    marks = Marks(specifiers={}, meta={})
    for key, value in _pairs(_TOKEN.findall(text)):
        if key.lower() == "meta":
            marks["meta"].update(_metadata(value[1:-1]))
        else:
            # HideCategories and its like may be given several times.
            marks["specifiers"][key.lower()] = f"{marks['specifiers'].get(key.lower(), '')} {_text(value)}".strip()
    return marks


def parse_metadata(text: str) -> dict[str, str]:
    """The inside of UMETA(...)."""
    return _metadata(_TOKEN.findall(text))


def _metadata(tokens: list[str]) -> dict[str, str]:
    return {META_SPELLINGS.get(key.lower(), key): _text(value) for key, value in _pairs(tokens)}


def _pairs(tokens: list[str]) -> Iterator[tuple[str, list[str]]]:
    depth = start = 0
    for index, token in enumerate([*tokens, ","]):
        depth += (token == "(") - (token == ")")
        if token == "," and depth == 0:
            if item := tokens[start:index]:
                yield item[0].strip('"'), item[2:] if item[1:2] == ["="] else item[1:]
            start = index + 1


def _text(tokens: list[str]) -> str:
    """A value; the items of a list are joined by spaces."""
    if tokens[:2] == ["TEXT", "("]:
        tokens = tokens[2:]
    words = (" " if token == "," else token for token in tokens if token not in ("(", ")"))
    return "".join(unescape(word[1:-1]) if word[0] == '"' else word for word in words)
