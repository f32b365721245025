"""Finds what would make a plan a bad test, and rewordings that might make a good one."""

import re

from scoring.spelling import bare
from world.schema import Table, Type
from world.values import listed
from writers.builtin.effects import needless
from writers.builtin.language.tokens import Span
from writers.builtin.meaning.context import Context, Fork
from writers.builtin.meaning.quantities import type_of
from writers.builtin.meaning.reader import ADVICE
from writers.builtin.plan import (
    Ask,
    Asked,
    Compare,
    Is,
    Linked,
    Not,
    Selection,
    Share,
    Step,
    Tally,
    negation,
    parts,
)
from writers.builtin.probing import Missing, Several, ids, key_of
from writers.builtin.sequence import check_sequence
from writers.writer import CannotWrite, Unanswerable

MOST_OFFERED = 4


class AlreadySo(Unanswerable):
    def __init__(self, reason: str, step: Step) -> None:
        super().__init__(reason)
        self.step = step


def check_plan(context: Context) -> None:
    plan, snapshot = context.plan, context.snapshot
    if plan.asks and plan.steps:
        raise CannotWrite(f"It asks a question and sets a task, and a test does one. {ADVICE}")
    if not (plan.asks or plan.steps):
        raise Unanswerable("Its condition does not hold, so doing nothing would pass.")
    check_sequence(snapshot, plan.steps)
    _check_consistent(context)
    _check_currencies(context)
    key = key_of(snapshot, plan)
    for ask, value in zip(plan.asks, key.values(), strict=False):
        if value is None:
            raise Missing(
                f"The data has no {ask.quantity} for that {context.table(ask.of.table).noun}."
            )
    for step in plan.steps[:1] if plan.decline else plan.steps:
        if step.on and not step.announces:
            _check_step(context, step, step.on)


def _check_consistent(context: Context) -> None:
    """A list of tickets that are both Inês's and Noel's is empty, and is never what was meant."""
    for ask in context.plan.asks:
        table = context.table(ask.of.table)
        fields = [each.field for each in ask.of.filters if isinstance(each, Is | Linked)]
        twice = [name for name in fields if fields.count(name) > 1 and name != "id"]
        if twice and not table.by_name[twice[0]].many and not ids(context.snapshot, ask.of):
            title = table.by_name[twice[0]].title
            raise Missing(f"It asks for two values of a {table.noun}'s {title} at once.")


def _check_currencies(context: Context) -> None:
    """Dollars and euros do not add up."""
    sums = [
        (a.of, a.quantity) for a in parts(context.plan, Ask) if a.what in (Asked.SUM, Asked.AVERAGE)
    ]
    sums += [(each.of, each.summing) for each in parts(context.plan, Tally)]
    for records, summed in sums:
        table, rows = context.table(records.table), context.snapshot.rows(records.table)
        if not summed or type_of(table, summed) is not Type.MONEY:
            continue
        owner = table.by_name[table.part_of].link if table.part_of else ""
        if owner and "currency" in context.table(owner).by_name:
            records = Selection(owner, (Linked("id", records, table.part_of),))
            rows = context.snapshot.rows(owner)
        if "currency" in rows.table.by_name and len(rows.index("currency")) > 1:
            held = {(rows.get(id) or {})["currency"] for id in ids(context.snapshot, records)}
            if len(found := sorted(held - {None})) > 1:
                raise Unanswerable(
                    f"Those {rows.table.plural} are in {listed(found)}, which do not add up."
                )


def _check_step(context: Context, step: Step, on: Selection) -> None:
    table, spare = context.table(on.table), needless(step)
    if ids(
        context.snapshot, on.where(negation(spare)) if spare and not context.plan.decline else on
    ):
        return
    found = sorted(ids(context.snapshot, on))
    if not found:
        raise Missing(f"No {table.noun} fits, so doing nothing would pass.")
    cited = listed(context.data.cite(table.name, id) for id in found[:6])
    if isinstance(spare, Compare):
        raise AlreadySo(f"There is nothing {getattr(spare.quantity, 'name', '')} on {cited}.", step)
    raise AlreadySo(f"That is already so of {cited}, so doing nothing would pass.", step)


def rewordings(context: Context, rejection: Unanswerable) -> tuple[list[str], str]:
    """Requests near to the rejected one, and the reason with the words that it is about."""
    texts = [each.text for each in rejection.rewordings]
    reason = str(rejection)
    if isinstance(rejection, Several) and rejection.span:
        table = context.table(rejection.table)
        reason = f"“{context.said(rejection.span)}” is not one {table.noun}. {reason}"
        texts += [
            _naming(context, rejection.span, table, id) for id in rejection.found[:MOST_OFFERED]
        ]
    elif isinstance(rejection, AlreadySo) and (on := rejection.step.on) and on.span:
        others = _still_to_do(context, rejection.step, on.table)
        texts += [
            _naming(context, on.span, context.table(on.table), id) for id in others[:MOST_OFFERED]
        ]
    elif isinstance(rejection, Missing):
        texts += [_tidy(context.reworded(span, "")) for span in dict.fromkeys(context.narrowing)]
    elif reason.startswith("The criteria"):
        texts.append(context.text.rpartition("\n")[0])
    return texts, reason


def _still_to_do(context: Context, step: Step, table: str) -> list[str]:
    """Other records, on which the step would have something to do."""
    spare = needless(step)
    assert spare
    unknown = [share.of.unknown for share in parts(step, Share) if share.of.unknown]
    known = (Not(Is(state.field, state.values)) for state in unknown)
    return sorted(ids(context.snapshot, Selection(table, (*known, negation(spare)))))


def spelt_out(context: Context, fork: Fork, option: int) -> str:
    """The request with a near name for the unknown one, and the record that it then means."""
    span, chosen = fork.place[0], fork.options[option]
    for each in reversed(list(parts(context.plan, Selection))):
        table = context.table(each.table)
        if (
            each.single
            and each.span
            and each.span[0] <= span[0] < each.span[1]
            and not table.people
        ):
            (id,) = ids(context.snapshot, each)
            if bare(chosen.meaning) != bare(context.data.cite(table.name, id)):
                return _naming(context, each.span, table, id, f"{chosen.meaning}'s ")
    return chosen.rewording


def _naming(context: Context, span: Span, table: Table, id: str, owner: str = "") -> str:
    record = context.data.need(table.name, id)
    if table.people:
        return context.reworded(span, record.get(table.unique) or table.cite(record))
    return context.reworded(span, f"{owner}{table.noun} {table.cite(record)}")


def _tidy(text: str) -> str:
    text = re.sub(r" +(?=[ .,?!])|,(?= *[.,?!])", "", text)
    return re.sub(r"\ban (?=[^aeiouAEIOU])", "a ", text)
