"""Nodes that steer execution or arrange a graph."""

from loomle_blueprint.kinds.base import NodeKind
from loomle_blueprint.model import Timeline, named


class Branch(NodeKind):
    classes = ("K2Node_IfThenElse",)
    label = "Branch"


class Sequence(NodeKind):
    classes = ("K2Node_ExecutionSequence",)
    label = "Sequence"


class SwitchEnum(NodeKind):
    classes = ("K2Node_SwitchEnum",)

    def title(self) -> str:
        return f"Switch on {self.name_of('Enum')}"


class SwitchInteger(NodeKind):
    classes = ("K2Node_SwitchInteger",)
    label = "Switch on Int"


class SwitchString(NodeKind):
    classes = ("K2Node_SwitchString",)
    label = "Switch on String"


class SwitchName(NodeKind):
    classes = ("K2Node_SwitchName",)
    label = "Switch on Name"


class ForEachElementInEnum(NodeKind):
    classes = ("K2Node_ForEachElementInEnum",)

    def title(self) -> str:
        return f"ForEach {self.name_of('Enum')}"


class TimelineNode(NodeKind):
    classes = ("K2Node_Timeline",)

    @property
    def timeline(self) -> Timeline | None:
        return named(self.node.blueprint.timelines, self.title())

    def title(self) -> str:
        return str(self.node.get("TimelineName", "Timeline"))


class Composite(NodeKind):
    """A collapsed graph."""

    classes = ("K2Node_Composite",)

    def title(self) -> str:
        return self.name_of("BoundGraph")


class Knot(NodeKind):
    classes = ("K2Node_Knot",)
    label = "Reroute Node"


class Comment(NodeKind):
    classes = ("EdGraphNode_Comment",)
    label = "Comment"
