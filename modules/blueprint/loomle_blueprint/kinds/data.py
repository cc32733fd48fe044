"""Nodes that read, write, build and take apart values."""

from loomle_blueprint.kinds.base import NodeKind
from loomle_blueprint.model import MemberReference, named


class VariableNode(NodeKind):
    @property
    def variable(self) -> MemberReference:
        return self.node.reference("VariableReference")


class VariableGet(VariableNode):
    classes = ("K2Node_VariableGet",)

    def title(self) -> str:
        return f"Get {self.variable.name}"


class VariableSet(VariableNode):
    classes = ("K2Node_VariableSet",)

    def title(self) -> str:
        declared = (named(each.variables, self.variable.name) for each in self.owners(self.variable))
        notifies = next((each.rep_notify for each in declared if each), None)
        return f"Set {'with Notify ' if notifies else ''}{self.variable.name}"


class SelfReference(NodeKind):
    classes = ("K2Node_Self",)
    label = "Self-Reference"


class StructNode(NodeKind):
    """Its label comes before the name of the struct."""

    def title(self) -> str:
        return f"{self.label} {self.name_of('StructType')}"


class BreakStruct(StructNode):
    classes = ("K2Node_BreakStruct",)
    label = "Break"


class MakeStruct(StructNode):
    classes = ("K2Node_MakeStruct",)
    label = "Make"


class SetFieldsInStruct(StructNode):
    classes = ("K2Node_SetFieldsInStruct",)
    label = "Set members in"


class GetArrayItem(NodeKind):
    classes = ("K2Node_GetArrayItem",)

    def title(self) -> str:
        return "Get (a ref)" if self.node.get("bReturnByRefDesired", True) else "Get (a copy)"


class EnumEquality(NodeKind):
    classes = ("K2Node_EnumEquality",)
    label = "Equal (Enum)"


class EnumInequality(NodeKind):
    classes = ("K2Node_EnumInequality",)
    label = "Not Equal (Enum)"


class EnumLiteral(NodeKind):
    classes = ("K2Node_EnumLiteral",)

    def title(self) -> str:
        return f"Literal enum {self.name_of('Enum')}"


class CastByteToEnum(NodeKind):
    classes = ("K2Node_CastByteToEnum",)

    def title(self) -> str:
        return f"Byte to Enum {self.name_of('Enum')}"


class GetInputActionValue(NodeKind):
    classes = ("K2Node_GetInputActionValue",)

    def title(self) -> str:
        return f"Get {self.name_of('InputAction')}"


class GetInputAxisValue(NodeKind):
    classes = ("K2Node_GetInputAxisValue",)

    def title(self) -> str:
        return f"Get {self.node.get('InputAxisName')}"
