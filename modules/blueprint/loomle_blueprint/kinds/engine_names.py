"""Display names of common engine members that do not follow from their native names."""

MEMBERS = {
    # Events
    "ReceiveActorBeginOverlap": "ActorBeginOverlap",
    "ReceiveActorEndOverlap": "ActorEndOverlap",
    "ReceiveAnyDamage": "AnyDamage",
    "ReceiveBeginPlay": "BeginPlay",
    "ReceiveEnterState": "EnterState",
    "ReceiveExitState": "ExitState",
    "ReceiveLatentEnterState": "EnterState",
    "ReceiveLatentTick": "Tick",
    "ReceivePossess": "On Possess",
    "ReceiveTreeStart": "TreeStart",
    "K2_ActivateAbility": "ActivateAbility",
    "K2_OnEndAbility": "OnEndAbility",
    "UserConstructionScript": "Construction Script",
    # Actors and components
    "GetObjectClass": "Get Class",
    "GetTransform": "Get Actor Transform",
    "K2_AttachToComponent": "Attach Component To Component",
    "K2_DetachFromActor": "Detach From Actor",
    "K2_GetComponentLocation": "Get World Location",
    "K2_GetComponentRotation": "Get World Rotation",
    "K2_GetComponentScale": "Get World Scale",
    "K2_GetComponentToWorld": "Get World Transform",
    "K2_GetPawn": "Get Controlled Pawn",
    # The world
    "K2_SetTimer": "Set Timer by Function Name",
    "K2_SetTimerDelegate": "Set Timer by Event",
    "K2_ClearAndInvalidateTimerHandle": "Clear and Invalidate Timer by Handle",
    "LineTraceSingle": "Line Trace By Channel",
    "LineTraceSingleForObjects": "Line Trace For Objects",
    "SphereTraceSingle": "Sphere Trace By Channel",
    "OpenLevel": "Open Level (by Name)",
    "OpenLevelBySoftObjectPtr": "Open Level (by Object Reference)",
    "SetInputMode_GameAndUIEx": "Set Input Mode Game And UI",
    # Logic and arithmetic
    "Abs": "Absolute (Float)",
    "BooleanAND": "AND Boolean",
    "BooleanOR": "OR Boolean",
    "Not_PreBool": "NOT Boolean",
    "FClamp": "Clamp (Float)",
    "FFloor": "Floor",
    "FMax": "Max (Float)",
    "FMin": "Min (Float)",
    "FTrunc": "Truncate",
    "NearlyEqual_FloatFloat": "Nearly Equal (Float)",
    "ComposeRotators": "Combine Rotators",
    "Conv_VectorToRotator": "Rotation From X Vector",
    "Dot_VectorVector": "Dot Product",
    "GreaterGreater_VectorRotator": "Rotate Vector",
    "Normal": "Normalize",
    "VSize": "Vector Length",
    "VSizeSquared": "Vector Length Squared",
    "VSizeXY": "Vector Length XY",
    # Strings and containers
    "BuildString_Double": "Build String (Float)",
    "BuildString_Int": "Build String (Integer)",
    "Concat_StrStr": "Append",
    "Array_Find": "Find Item",
    "Array_Random": "Random Array Item",
    "Array_Remove": "Remove Index",
    "Array_Set": "Set Array Elem",
}

TYPES = {"Bool": "Boolean", "Double": "Float", "Int": "Integer", "Int64": "Integer64", "Str": "String"}
"""The types in the names of operators and conversions."""

ARITHMETIC = {"Add": "+", "Subtract": "-", "Multiply": "*", "Divide": "/"}
ORDERINGS = {"Greater": ">", "GreaterEqual": ">=", "Less": "<", "LessEqual": "<="}
EQUALITIES = {"EqualEqual": "Equal", "NotEqual": "Not Equal"}
