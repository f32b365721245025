"""Removes the records that a replacing file lacks, and leaves no link that points at nothing."""

from world.reading.staging import Staging
from world.refusal import Refusal
from world.values import counted


def remove(staging: Staging, name: str, ids: set[str]) -> None:
    if not ids:
        return
    gone = staging[name].table
    for id in ids:
        staging[name].remove(id)
    for staged, link in staging.links_to(name):
        table = staged.table
        linking = [
            r for r in staged if not ids.isdisjoint(r[link.name] if link.many else [r[link.name]])
        ]
        if not linking:
            continue
        some = counted(len(linking), table.noun, table.plural)
        if link.name == table.part_of:
            staging.warnings.append(f"Removed with their {gone.plural}: {some}.")
            remove(staging, table.name, {record["id"] for record in linking})
        elif link.required:
            message = (
                f"{some} would be left without a {link.title}, such as {table.cite(linking[0])}."
            )
            fix = f"Keep those {gone.plural} in the file, or replace the {table.plural} first."
            raise Refusal("invalid_file", message, fix)
        else:
            staging.warnings.append(
                f"The {link.title} of {some} is no longer there, and was cleared."
            )
            for record in linking:
                left = [id for id in record[link.name] if id not in ids] if link.many else None
                staged.update(record["id"], {link.name: left})
