"""The properties of states and transitions that the Details panel edits."""

from loomle_blueprint.api import animation
from loomle_core.api import INT, byte_enum, editing, enum, property_types

AUTOMATIC = "bAutomaticRuleBasedOnSequencePlayerInState"

_BLEND_MODES = """Linear Cubic HermiteCubic Sinusoidal QuadraticInOut CubicInOut QuarticInOut QuinticInOut CircularIn
    CircularOut CircularInOut ExpIn ExpOut ExpInOut Custom"""

SETTINGS: dict[str, tuple[editing.Setting, ...]] = {
    animation.STATE: (editing.Setting("bAlwaysResetOnEntry", property_types.BOOL, False),),
    animation.ALIAS: (editing.Setting("bGlobalAlias", property_types.BOOL, False),),
    animation.TRANSITION: (
        editing.Setting("PriorityOrder", INT, 1),
        editing.Setting("CrossfadeDuration", property_types.FLOAT, 0.20000000298023224),  # 0.2 as a float
        editing.Setting(
            "BlendMode",
            enum("/Script/Engine.EAlphaBlendOption"),
            "EAlphaBlendOption::HermiteCubic",
            choices=tuple(_BLEND_MODES.split()),
        ),
        editing.Setting(AUTOMATIC, property_types.BOOL, False),
        editing.Setting("AutomaticRuleTriggerTime", property_types.FLOAT, -1.0, (5, 3)),
        editing.Setting("bAllowInertializationForSelfTransitions", property_types.BOOL, False, (5, 7)),
        # TLT_Custom needs a graph that no real file shows.
        editing.Setting(
            "LogicType",
            byte_enum("/Script/Engine.ETransitionLogicType"),
            "ETransitionLogicType::TLT_StandardBlend",
            (4, 24),  # which brought inertialization
            ("TLT_StandardBlend", "TLT_Inertialization"),
        ),
    ),
}
NOTIFIES = {
    animation.STATE: ("StateEntered", "StateLeft", "StateFullyBlended"),
    animation.TRANSITION: ("TransitionStart", "TransitionEnd", "TransitionInterrupt"),
}
"""Each names an `AnimNotify_<Name>` event."""
FUNCTIONS = ("StateEntryFunction", "StateExitFunction")
"""A state's, though its result node stores them."""
