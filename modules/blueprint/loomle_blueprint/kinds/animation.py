"""Nodes of animation graphs and state machines, which can only be read."""

from loomle_blueprint.kinds.base import NodeKind


class NamedAfterItsGraph(NodeKind):
    classes = ("AnimGraphNode_StateMachine", "AnimStateNode", "AnimStateConduitNode")

    def title(self) -> str:
        graph = self.destination()
        return graph.name if graph else super().title()


class OutputPose(NodeKind):
    classes = ("AnimGraphNode_Root",)
    label = "Output Pose"
