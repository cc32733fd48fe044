"""Whether an enum's values go in a byte or in an enum field. Pins do not say, and neither does `EName::Entry`."""

from .model import Definition

_NAMESPACED = """EAnimationMode EAttachLocation EAutoReceiveInput EAxis EBTNodeResult EButtonClickMethod
    EButtonPressMethod EButtonTouchMethod ECameraProjectionMode ECollisionEnabled EComponentMobility EDrawDebugTrace
    EDynamicGlobalIlluminationMethod EEasingFunc EEndPlayReason EEnvQueryRunMode EEnvQueryStatus EGameplayCueEvent
    EMouseCursor EMoveComponentAction ENavigationQueryResult EPathFollowingRequestResult EPathFollowingResult
    EPathFollowingStatus EProgressBarFillStyle EProgressBarFillType EQuitPreference ERangeBoundTypes EReflectionMethod
    ERootMotionMode ESearchCase ESearchDir ESelectInfo ESelectionMode ESlateBrushDrawType ESlateBrushImageType
    ESlateBrushMirrorType ESlateBrushRoundingType ESlateBrushTileType ESlateCheckBoxType ESlateSizeRule
    ESplineCoordinateSpace ESplineMeshAxis ESplinePointType EStretch EStretchDirection ETextCommit ETextJustify
    ETimelineDirection EUMGSequencePlayMode EWindowMode"""
_ENUM_CLASSES = """EAbilityTaskNetSyncType EAlphaBlendOption EAnimSyncMethod EAttachmentRule EAutoPossessAI
    ECameraFocusMethod ECheckBoxState EColorVisionDeficiency ECommonInputMode ECommonInputType ECommonNumericType
    ECommonSwitcherTransition EConsumeMouseWheel EControllerHand EDetachmentRule EDragPivot EFlowDirectionPreference
    EGameplayEffectDurationType EGameplayEffectReplicationMode EHandKeypoint EHardwareDevicePrimaryType
    EInputActionValueType ELightUnits EListItemAlignment EMouseCaptureMode EMouseLockMode EPlaneConstraintAxisSetting
    EPlayerMappableKeySlot EScrollWhenFocusChanges ESlateVisibility ESpawnActorCollisionHandlingMethod
    ESpectatorScreenMode EStateTreeRunStatus EStateTreeTransitionType ETextOverflowPolicy ETextTransformPolicy
    ETextWrappingPolicy ETriggerEvent ETriggerState EUINavigation EUINavigationRule EVisibilityBasedAnimTickOption
    EWidgetBlendMode EWidgetClipping EWidgetGeometryMode EWidgetInteractionSource EWidgetSpace EWindowVisibility"""
_ENGINE_KINDS = dict.fromkeys(_NAMESPACED.split(), "byte") | dict.fromkeys(_ENUM_CLASSES.split(), "enum")


def declared_kind(enum: Definition) -> str | None:
    """`enum` for an `enum class`, `byte` for any other, or None if no source tells."""
    if not enum.is_native:
        return "byte"
    parts = {part.origin.source: part for part in enum.parts}
    if "catalog" in parts and "header" not in parts and enum.name in _ENGINE_KINDS:
        return _ENGINE_KINDS[enum.name]
    shown = next((part for source, part in parts.items() if source != "catalog" and part.scoped is not None), None)
    if (shown or enum).scoped is False or "Namespaced" in (shown or enum).meta:
        return "byte"
    return "enum" if shown else None  # the catalog's `scoped` covers both forms
