"""The SAL that the benchmarks send."""

ASSETS = "target {domain: asset}"


def target(domain: str, asset: str, graph: str = "EventGraph") -> str:
    fields = {
        "asset": f'path: "{asset}"',
        "class": f'path: "{asset}.{asset.rpartition("/")[2]}_C"',
        "graph": f'asset: "{asset}", name: "{graph}"',
    }
    return f"target {{domain: {domain}, " + fields.get(domain, f'asset: "{asset}"') + "}"


def query(target: str, *lines: str) -> str:
    return "\n".join([f"t = {target}", "query t", *lines])


def patch(target: str, *lines: str) -> str:
    return "\n".join([f"t = {target}", "patch t", *lines])


def chain(statements: int, event: str = "Probe") -> list[str]:
    """A custom event and a row of Print String nodes."""
    lines = [f'{event} = {{palette: "custom_event"}}', f"add {event}"]
    for number in range((statements - 2) // 3):
        before = f"p{number - 1}" if number else event
        lines += [f'p{number} = {{palette: "call:PrintString"}}', f"add p{number} {before}.then -> p{number}.execute"]
        lines.append(f'set p{number}.InString.DefaultValue = "step {number}"')
    return lines + [f'set {event}.NodeComment = "{number}"' for number in range((statements - 2) % 3)]


def additions(count: int, entry: str, alias: str = "n", place: str = "") -> list[str]:
    """Declare and add `count` objects. `#` in the entry stands for each one's number."""
    declared = ((f"{alias}{number}", entry.replace("#", str(number))) for number in range(count))
    return [line for name, fields in declared for line in (f"{name} = {{{fields}}}", f"add {name} {place}")]
