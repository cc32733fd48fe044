"""Graphs and their nodes."""

from loomle_blueprint.model import animation
from loomle_blueprint.model.member_reference import MemberReference
from loomle_blueprint.model.storage import BlueprintView, append
from loomle_blueprint.model.variables import RECORD, LocalVariable, LocalVariables
from loomle_core.api import INT, Export, Guid, Object, Package, Pin, Properties, objects, property_types

_K2_SCHEMAS = ("/Script/BlueprintGraph.EdGraphSchema_K2", "/Script/UMGEditor.WidgetGraphSchema")
_TYPES = {"UbergraphPages": "GT_Ubergraph", "MacroGraphs": "GT_Macro"}


def _may_be_graph(class_name: str) -> bool:
    return "Graph" in class_name and "Node" not in class_name


def is_graph(export: Export) -> bool:
    # The name spares us from decoding other objects; the properties tell an editor graph from the rest.
    return _may_be_graph(export.class_name) and ("GraphGuid" in export.properties or "Schema" in export.properties)


def possible_graphs(package: Package) -> list[Export]:
    return package.exports_of(_may_be_graph)


class Graph(BlueprintView):
    id_property = "GraphGuid"
    local_variables = LocalVariables("LocalVariables", of=LocalVariable, element=RECORD)

    @property
    def id(self) -> str:
        """Its Guid, or a stand-in if an earlier graph has the same one, as happens to a pasted state."""
        guid = self.guid
        if guid and self.export.outer is not self.blueprint.export:
            graphs = filter(is_graph, possible_graphs(self.package))
            if next((each for each in graphs if each.properties.get("GraphGuid") == guid), None) is not self.export:
                return self.stand_in_id
        return str(guid) if guid else self.stand_in_id

    def has_id(self, id: str) -> bool:
        """Whether this is the graph's id. It is faster than `self.id == id` when they differ."""
        return id in (str(self.guid), self.stand_in_id) and id == self.id

    @property
    def schema(self) -> str | None:
        """The path of its schema class. None where the graph's class sets it, so that it is not saved."""
        schema = self.get("Schema")
        return schema.path if schema else None

    @property
    def is_k2(self) -> bool:
        """Whether it is ordinary Blueprint script, unlike an animation or rig graph."""
        return self.schema in _K2_SCHEMAS

    @property
    def animation_role(self) -> animation.Role | None:
        return animation.ROLES.get(self.schema or "")

    @property
    def title(self) -> str:
        """Its name. A transition's rule, whose name says nothing, is called `Idle -> Run`."""
        owner = self.export.outer
        if isinstance(owner, Export) and owner.class_name == animation.TRANSITION and self.animation_role == "rule":
            return str(owner.properties.get("SharedRulesName") or animation.transition_title(owner))
        return self.name

    @property
    def type(self) -> str:
        schema = (self.schema or "").rpartition(".")[2]
        if schema.startswith("Animation"):
            return "GT_StateMachine" if "StateMachine" in schema else "GT_Animation"
        return _TYPES.get(self.root.listed_in or "", "GT_Function")

    @property
    def listed_in(self) -> str | None:
        """The Blueprint's property that lists this graph. None for a nested graph."""
        return next((name for name, graphs in self.blueprint.graph_lists() if self.export in graphs), None)

    @property
    def position(self) -> objects.Position | None:
        """Only functions and macros have an order."""
        return self.position_in(self.blueprint.functions) or self.position_in(self.blueprint.macros)

    @property
    def parent(self) -> "Graph | None":
        """The graph that this one is nested in, as a collapsed graph or a state is."""
        outer = self.export.outer
        while isinstance(outer, Export):
            if is_graph(outer):
                return Graph(outer, self.blueprint)
            outer = outer.outer
        return None

    @property
    def root(self) -> "Graph":
        return parent.root if (parent := self.parent) else self

    @property
    def nodes(self) -> list["Node"]:
        return [Node(each, self.blueprint) for each in self.exports("Nodes")]

    def nodes_of(self, *class_names: str) -> list["Node"]:
        return [Node(each, self.blueprint) for each in self.exports("Nodes") if each.class_name in class_names]

    @property
    def entry(self) -> "Node | None":
        """The entry node of a function."""
        entries = (each for each in self.get("Nodes", ()) if each and each.class_name == "K2Node_FunctionEntry")
        return Node(entry, self.blueprint) if (entry := next(entries, None)) else None

    def add_node(self, cls: Object | str, at: tuple[int, int]) -> "Node":
        """An empty node. `wiring.spawn` makes whole ones."""
        base = cls.rpartition(".")[2] if isinstance(cls, str) else cls.name
        export = self.package.add_export(self.package.unique_name(self.export, base), cls, self.export)
        for name, value in zip(("NodePosX", "NodePosY"), at, strict=True):
            if value:
                export.properties.set(name, INT, value)
        export.properties.set("NodeGuid", property_types.GUID, Guid.new("node"))
        append(self.export, "Nodes", export)
        return Node(export, self.blueprint)

    @property
    def is_leftover(self) -> bool:
        """Whether this is a deleted graph that the file still holds. The Editor does not show it."""
        return self.root.export.outer is None

    @property
    def why_read_only(self) -> str | None:
        """Why the graph itself, or what it declares, cannot be changed."""
        why = self.why_nodes_are_read_only
        return why or ("only the nodes of an animation graph can be edited" if self.animation_role else None)

    @property
    def why_nodes_are_read_only(self) -> str | None:
        if why := self.blueprint.why_read_only:
            return why
        if self.is_leftover:
            return "this graph was deleted from its Blueprint"
        if self.export.outer and self.export.outer.class_name == "K2Node_MathExpression":
            return "Unreal makes this graph anew from its Math Expression whenever it loads the Blueprint"
        if not (self.animation_role or (self.is_k2 and self.root.is_k2)):
            return "only K2, widget and animation graphs can be edited without the Editor"
        return None


class Node(BlueprintView):
    """What depends on the node's class, such as its title, is in `loomle_blueprint.kinds`."""

    id_property = "NodeGuid"

    @staticmethod
    def holding(pin: Pin) -> "Node":
        from loomle_blueprint.model.blueprint import Blueprint

        owner = pin.node
        while isinstance(owner.outer, Export) and not owner.class_name.endswith("Blueprint"):
            owner = owner.outer
        return Node(pin.node, Blueprint(owner))

    @property
    def graph(self) -> Graph:
        assert isinstance(self.export.outer, Export)
        return Graph(self.export.outer, self.blueprint)

    @property
    def class_name(self) -> str:
        return self.export.class_name

    @property
    def pins(self) -> list[Pin]:
        return self.export.pins

    @property
    def location(self) -> tuple[int, int]:
        """Where it is drawn."""
        stored = self.export.to_read.properties
        return stored.get("NodePosX", 0), stored.get("NodePosY", 0)

    @property
    def to_read(self) -> "Node":
        """See `Export.to_read`."""
        export, blueprint = self.export.to_read, self.blueprint
        return (
            self if export is self.export else Node(export, type(blueprint)(self.package.originals[blueprint.export]))
        )

    @property
    def size(self) -> tuple[int, int] | None:
        """Stored only for nodes that can be resized, such as comment boxes."""
        width, height = self.get("NodeWidth", 0), self.get("NodeHeight", 0)
        return (width, height) if width > 0 and height > 0 else None

    @property
    def comment(self) -> str:
        return str(self.get("NodeComment", ""))

    @property
    def is_enabled(self) -> bool:
        return not str(self.get("EnabledState", "")).endswith("Disabled")

    def reference(self, name: str) -> MemberReference:
        """One of its member references, such as `FunctionReference`."""
        return MemberReference(self.get(name) or Properties())
