"""Reads what can be so or not: a yes-or-no question, or what follows "if"."""

from dataclasses import replace

from writers.builtin.language.parsing import Node
from writers.builtin.meaning.asks import (
    ASKING,
    Asks,
)
from writers.builtin.meaning.context import Context, Misread
from writers.builtin.meaning.deeds import read_deed, read_owning
from writers.builtin.meaning.group import Group, records
from writers.builtin.meaning.nouns import read_group
from writers.builtin.plan import (
    Ask,
    Asked,
    Linked,
    SamePerson,
    all_of,
    negation,
)


def read_fact(context: Context, node: Node) -> Asks:
    """A yes-or-no question, or what follows "if"."""
    if said := node.find("deed", "owning"):
        context.cost += 5
        return (read_deed(context, said) if said.kind == "deed" else read_owning(context, said),)
    phrase = node.one("group", "named")
    there = bool(node.find("THERE"))

    def use(branch: Context, group: Group) -> Asks:
        if group.wanted:
            raise Misread()
        if there or (group.determiner in ("any", "a", "an", "some") or phrase.find("ANYONE")):
            group.definite = False
            denied = bool(node.find("NOT"))
            branch.focus = records(branch, group)
            return (Ask(Asked.NONE if denied else Asked.ANY, branch.focus),)
        if not group.said_of:
            _split(branch, group)
        subject = group.subject
        branch.focus = subject
        if subject.single:
            return (Ask(Asked.ANY, subject.where(*group.said_of)),)
        denial = negation(all_of(*group.said_of))
        if group.is_name and branch.table(group.table).people:
            positive = not isinstance(denial, Linked | SamePerson)
            return (
                Ask(Asked.ANY, subject.where(*group.said_of))
                if positive
                else Ask(Asked.NONE, subject.where(denial)),
            )
        branch.plan = replace(
            branch.plan, premises=(*branch.plan.premises, Ask(Asked.ANY, subject))
        )
        return (Ask(Asked.NONE, subject.where(denial)),)

    return read_group(context, phrase, ASKING, use)


def _split(context: Context, group: Group) -> None:
    """In "is Mira's order paid", the verb comes first, and what it says comes last."""
    conditions = group.node.all("condition")
    joined = [bool(each.find("AND")) for each in conditions]
    count = (
        len(conditions)
        if group.is_name
        else len(joined) - max((at for at, each in enumerate(joined) if not each), default=0)
    )
    if not conditions or any(each.find("OR", "EXCEPT") for each in conditions[1:]):
        raise Misread()
    if count > len(group.filters) or conditions[-1].parts[-1].kind == "ranked":
        raise Misread()
    group.said_of = group.filters[-count:]
    group.filters = group.filters[:-count]
    group.definite = True
