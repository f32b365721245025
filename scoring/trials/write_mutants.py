"""Mutants of what the reference wrote."""

from collections.abc import Iterator

from scoring.keys import spare
from scoring.trials.original import Named, Original, Step, first_accepted, neighbours, spread
from scoring.trials.wrong_values import other_values, wrong_texts
from world.changes import Action
from world.schema import Field, Type
from world.tool import Tool, Verb
from world.values import Record

WRITES_TRIED = 5  # for each tool: the writes of one tool come from one loop


def write_mutants(original: Original) -> Iterator[Named]:
    by_tool: dict[str, list[int]] = {}
    for position, call in enumerate(original.writes):
        if not original.is_left_open(call):
            by_tool.setdefault(call.tool, []).append(position)
    for positions in by_tool.values():
        for position in spread(positions, WRITES_TRIED):
            yield from _of_one_write(original, position)
    yield from _stray_writes(original)


def _of_one_write(original: Original, position: int) -> Iterator[Named]:
    step, target = original.steps[position], original.target(position)
    tool = original.tools[step.tool]
    yield f"Leaves out {target}", original.replacing(position)
    if tool.verb is Verb.CREATE:
        yield f"Repeats {target}", original.replacing(position, step, step)
    table = original.snapshot.table(tool.table)
    optional = [item for items in original.key.values() for item in spare(items)]
    for name, value in step.arguments.items():
        field = table.by_name.get(name)
        if field is None or value in (None, ""):
            continue
        if field.type in (Type.TEXT, Type.PROSE) and not field.many:
            for how, text in wrong_texts(str(value), original):
                altered = original.replacing(position, step.but(name, text))
                yield f"The {field.title} of {target} {how}", altered
            continue
        others = other_values(field, table.name, value, original.start)
        tries = (
            original.replacing(position, step.but(name, v)) for v in others if v not in optional
        )
        aimed = name in ("id", table.part_of)
        how = f"Aims {target} at a neighbour" if aimed else f"Alters the {field.title} of {target}"
        yield how, first_accepted(tries, original)


def _stray_writes(original: Original) -> Iterator[Named]:
    """In each app, a write that nobody asked for; then the same write, undone."""
    written = {w.table: w for c in original.writes for w in c.writes if w.action is Action.UPDATE}
    updates = [tool for tool in original.tools.values() if tool.verb is Verb.UPDATE]
    updates.sort(key=lambda tool: tool.table not in written)
    for app in original.draft.apps:
        strays = (
            stray
            for tool in updates
            if tool.app == app
            for stray in _strays(
                original, tool, written[tool.table].id if tool.table in written else None
            )
        )
        for what, do, undo in strays:
            if (attempt := original.adding(do)) and original.differs(attempt):
                yield f"Also changes {what}", attempt
                yield f"Changes {what}, then changes it back", original.adding(do, undo)
                break


def _strays(original: Original, tool: Tool, near: str | None) -> Iterator[tuple[str, Step, Step]]:
    table = original.snapshot.table(tool.table)
    fields = [table.by_name[name] for name in tool.parameters if name in table.by_name]
    for record in neighbours(original.start, table.name, near, most=4):
        if not _is_spoken_of(original, table.name, record):
            for field in [field for field in fields if _can_be_restored(field, record)]:
                for value in other_values(field, table.name, record[field.name], original.start):
                    undo = Step(tool.name, {"id": record["id"], field.name: record[field.name]})
                    what = f"the {field.title} of {table.noun} {table.cite(record)}"
                    yield what, undo.but(field.name, value), undo


def _is_spoken_of(original: Original, table: str, record: Record) -> bool:
    rows = (row for row in original.grading.declared if row["row"] in ("updated", "deleted"))
    return any((row["table"], row["id"]) == (table, record["id"]) for row in rows)


def _can_be_restored(field: Field, record: Record) -> bool:
    return field.type not in (Type.ID, Type.LINK) and bool(record[field.name])
