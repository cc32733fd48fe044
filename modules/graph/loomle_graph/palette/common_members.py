"""The most used engine members, and their names in other programming languages, for the Palette's search."""

_WEIGHT = 14
_TYPES = "Actor Pawn Character PlayerController GameModeBase GameInstance"
# `Member` or `Member:synonym,synonym`.
_MEMBERS = {
    "KismetSystemLibrary": """
        PrintString:log,debug,print Delay:wait,sleep IsValid:null,exists LineTraceSingle:raycast,line_trace
        SphereTraceSingle K2_SetTimer K2_SetTimerDelegate K2_ClearTimer K2_ClearAndInvalidateTimerHandle:clear_timer
        QuitGame:exit ExecuteConsoleCommand GetDisplayName DoesImplementInterface RetriggerableDelay""",
    "GameplayStatics": """
        GetPlayerCharacter GetPlayerController GetPlayerPawn GetGameMode GetGameInstance GetGameState
        GetAllActorsOfClass GetActorOfClass ApplyDamage PlaySound2D PlaySoundAtLocation
        OpenLevel:load_level,load_map GetWorldDeltaSeconds:delta_time BreakHitResult SetGamePaused:pause
        SaveGameToSlot LoadGameFromSlot SetGlobalTimeDilation""",
    "KismetMathLibrary": """
        BooleanAND:&& BooleanOR:|| Not_PreBool:! FClamp Clamp Lerp:interpolate FMin FMax Abs RandomFloatInRange
        RandomIntegerInRange VSize:magnitude Normal FindLookAtRotation MakeVector BreakVector MakeRotator
        BreakRotator MakeTransform BreakTransform Vector_Distance FInterpTo MapRangeClamped:remap
        Percent_IntInt:modulo,%""",
    "KismetArrayLibrary": """
        Array_Add:push,append Array_Length:count,size Array_Contains Array_Clear Array_RemoveItem Array_Find""",
    "KismetStringLibrary": "Concat_StrStr:concatenate,concat",
    "Actor": """
        ReceiveBeginPlay ReceiveTick ReceiveActorBeginOverlap ReceiveActorEndOverlap ReceiveHit K2_DestroyActor
        K2_GetActorLocation:position K2_SetActorLocation:position K2_GetActorRotation K2_SetActorRotation
        GetTransform GetActorForwardVector GetVelocity ActorHasTag GetComponentByClass SetActorHiddenInGame:hide""",
    "SceneComponent": "SetVisibility K2_GetComponentLocation K2_SetRelativeLocation",
    "PrimitiveComponent": "OnComponentBeginOverlap OnComponentEndOverlap OnComponentHit",
    "UserWidget": "AddToViewport",
    "Widget": "RemoveFromParent SetVisibility",
    "TextBlock": "SetText",
    "Button": "OnClicked",
    "StandardMacros": "ForEachLoop:iterate ForLoop IsValid:null DoOnce",
}

COMMON_MEMBERS: dict[str, tuple[float, str]] = {
    f"{owner}.{name}": (_WEIGHT, synonyms)
    for owner, members in _MEMBERS.items()
    for name, _, synonyms in (entry.partition(":") for entry in members.split())
} | dict.fromkeys(_TYPES.split(), (_WEIGHT, ""))
"""The extra weight and the synonyms of a `Class.Member` or a class."""
