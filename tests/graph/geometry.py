"""Measuring a layout, with none of the code that makes one. Only sizes and pin heights are taken from the sketch."""

from itertools import combinations


def nodes_of(sketch):
    return [block for block in sketch.blocks if block.heading is None]


def places(sketch):
    return [(block.x, block.y, block.width, block.height) for block in sketch.blocks]


def overlap(a, b):
    return a.x < b.x + b.width and b.x < a.x + a.width and a.y < b.y + b.height and b.y < a.y + a.height


def inside(block, box):
    across = box.x <= block.x and block.x + block.width <= box.x + box.width
    return across and box.y <= block.y and block.y + block.height <= box.y + box.height


def overlaps(sketch):
    return [pair for pair in combinations(nodes_of(sketch), 2) if overlap(*pair)]


def boxed(sketch):
    """The pairs of a box and a node that lies wholly in it."""
    boxes = [block for block in sketch.blocks if block.heading is not None]
    return {(box, node) for box in boxes for node in nodes_of(sketch) if inside(node, box)}


def area(sketch):
    nodes = nodes_of(sketch)
    if not nodes:
        return 0
    width = max(each.x + each.width for each in nodes) - min(each.x for each in nodes)
    return width * (max(each.y + each.height for each in nodes) - min(each.y for each in nodes))


def backward_wires(sketch):
    """Exec wires that run to the left, though execution cannot come round from their end to their start."""
    wires = [wire for wire in sketch.wires if wire.is_exec]

    def leads(start, goal):
        reached, rim = set(), {start}
        while rim:
            reached |= rim
            rim = {wire.target for wire in wires if wire.source in rim} - reached
        return goal in reached

    leftward = (wire for wire in wires if wire.target.x < wire.source.x + wire.source.width)
    return [wire for wire in leftward if not leads(wire.target, wire.source)]


def crossings(sketch):
    """Between wires as straight lines from pin to pin. Two that share a pin do not cross."""

    def side(a, b, point):
        return (b[0] - a[0]) * (point[1] - a[1]) - (b[1] - a[1]) * (point[0] - a[0])

    def end(node, x, y):
        return node.x + (node.width // 2 if node.is_knot else x), node.y + y

    lines = [(end(w.source, w.source.width, w.source_y), end(w.target, 0, w.target_y)) for w in sketch.wires]
    return sum(
        side(a, b, c) * side(a, b, d) < 0 and side(c, d, a) * side(c, d, b) < 0
        for (a, b), (c, d) in combinations(lines, 2)
    )
