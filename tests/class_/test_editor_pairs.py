"""Class Defaults that the Editor set, set again through a Patch."""

import json

import pytest

from tests.editor_pairs import pairs
from tests.shared import needs_shared

pytestmark = needs_shared

PAIRS = pairs("set_class_defaults")
MODULE = "Source/BPXFixtureGenerator"
FILES = {
    f"{MODULE}/BPXFixtureGenerator.Build.cs": "",
    f"{MODULE}/Fixture.h": """
UENUM()
enum EBPXFixtureEnum : int { BPXEnum_ValueA, BPXEnum_ValueB, BPXEnum_ValueC };

USTRUCT()
struct FBPXFixtureCustomStruct
{
    GENERATED_BODY()
    UPROPERTY(EditAnywhere) TEnumAsByte<EBPXFixtureEnum> EnumVal = BPXEnum_ValueA;
};

UCLASS()
class ABPXOperationFixtureActor : public AActor
{
    GENERATED_BODY()
public:
    UPROPERTY(EditAnywhere) int32 FixtureInt;
    UPROPERTY(EditAnywhere) int64 FixtureInt64;
    UPROPERTY(EditAnywhere) float FixtureFloat;
    UPROPERTY(EditAnywhere) double FixtureDouble;
    UPROPERTY(EditAnywhere) FString MyStr = TEXT("CtorDefault");
    UPROPERTY(EditAnywhere) FName FixtureName = TEXT("FixtureNameDefault");
    UPROPERTY(EditAnywhere) TEnumAsByte<EBPXFixtureEnum> FixtureEnum = BPXEnum_ValueC;
    UPROPERTY(EditAnywhere) TEnumAsByte<EBPXFixtureEnum> FixtureEnumAnchor = BPXEnum_ValueC;
    UPROPERTY(EditAnywhere) TEnumAsByte<EBPXFixtureEnum> FixtureEnumAnchorAlt = BPXEnum_ValueC;
    UPROPERTY(EditAnywhere) FVector FixtureVector;
    UPROPERTY(EditAnywhere) FRotator FixtureRotator;
    UPROPERTY(EditAnywhere) TArray<int32> MyArray;
    UPROPERTY(EditAnywhere) TMap<FString, int32> MyMap;
    UPROPERTY(EditAnywhere) FBPXFixtureCustomStruct FixtureCustom;
};
""",
}


def exported(value, kind=""):
    if isinstance(value, list):
        return f"({','.join(map(exported, value))})"
    if isinstance(value, dict):
        form = '("{}", {})' if kind.startswith("Map") else "{}={}"
        return f"({','.join(form.format(key, exported(item)) for key, item in value.items())})"
    return str(value)


def statement(item):
    if item.get("equals_inherited_value"):
        return f"reset t.{item['path']}"
    return f"set t.{item['path']} = {json.dumps(exported(item['value'], item['type']))}"


def test_all_the_pairs_are_here():
    assert len(PAIRS) == 76


@pytest.mark.covers("class.patch.set", "class.patch.reset", "class.patch.save")
@pytest.mark.parametrize("pair", PAIRS, ids=str)
def test_the_result_is_the_editors(pair, tmp_path):
    session = pair.session(tmp_path, FILES)
    target = session.target("class", path=f"{pair.asset}_C")
    assert session.patch(target, *map(statement, pair.edit["set"])).meta.applied
    session.patch(target, "save")
    assert pair.differences(session) == []


def test_the_comparison_notices_an_edit_that_was_not_made(tmp_path):
    assert all(pair.differences(pair.session(tmp_path / str(at))) for at, pair in enumerate(PAIRS[::8]))
