"""Replaces the community's departments, and carries doctors and questions from those that go to their successors."""

import re
from collections.abc import Mapping, Sequence

from bot.core.audit_log import log_action
from bot.core.context import ReadContext
from bot.core.permissions import Refusal
from bot.core.translation import N_
from bot.matching.live_engines import EngineContext
from engines.departments import GENERAL, Directory
from engines.records import Department
from engines.routing.merged import described, including, parts_of

# Below this, two names are no guide to each other.
LEAST_LIKENESS = 0.45
FEWEST_DEPARTMENTS = 3
LONGEST_NAME = 40

_ARROW = re.compile(r"\s*(?:->|=>|→)\s*")


def replace_departments(ctx: EngineContext, entries: Mapping[str, str | None]) -> dict[str, str]:
    """Sets the list, where `Old -> New` renames or merges. Returns where each department with doctors went, by name.

    Each entry may come with a description. One that is already known keeps its id, and so its doctors, labels and
    vocabulary.
    """
    written = [[name for name in _ARROW.split(entry) if name] for entry in entries]
    both = zip(written, entries.values(), strict=True)
    return _replace(ctx, written, {names[-1]: words for names, words in both if names and words is not None})


def rename(ctx: EngineContext, moderator: int, department: str, name: str) -> str:
    if not 0 < len(name) <= LONGEST_NAME or _ARROW.search(name) or re.search(r"[,，、\n]", name):
        raise Refusal(N_("A department's name has up to 40 characters, and no comma or arrow."))
    if _id_of(ctx, _known(ctx), name) in ctx.departments.ids:
        raise Refusal(N_("A department already has that name. You can merge the two."))
    _move(ctx, moderator, "rename-department", department, name)
    return N_("Renamed. Its doctors and questions went with it.")


def merge(ctx: EngineContext, moderator: int, department: str, into: str) -> str:
    if into == department or into not in ctx.departments.ids:
        raise Refusal(N_("Pick two different departments."))
    _move(ctx, moderator, "merge-departments", department, into)
    return N_("Merged. Its doctors and questions went with it.")


def _move(ctx: EngineContext, moderator: int, action: str, department: str, successor: str) -> None:
    if department not in ctx.departments.ids:
        raise Refusal(N_("That department no longer exists."))
    old_name = ctx.departments.label(department)
    try:
        _replace(ctx, [[department, successor]], {})
    except ValueError:
        raise Refusal(N_("A community needs at least three departments.")) from None
    log_action(ctx, moderator, action, detail=f"{old_name} → {ctx.departments.label(successor)}")


def _known(ctx: EngineContext) -> dict[str, Department]:
    return {one.id: one for one in [*ctx.engines.built_in_departments, *ctx.departments.departments]}


def _replace(ctx: EngineContext, written: Sequence[Sequence[str]], sentences: Mapping[str, str]) -> dict[str, str]:
    """Each of `written` is a name, or the names that were given with arrows between them. `sentences` are by name."""
    before = ctx.departments
    known = _known(ctx)
    # Names that differ only in case are one department, spelt as it first was.
    spellings = {name.casefold(): name for names in reversed(written) for name in names}
    pairs = [[_id_of(ctx, known, spellings[name.casefold()]) for name in names] for names in written]
    descriptions = {_id_of(ctx, known, spellings[name.casefold()]): words for name, words in sentences.items()}
    described_anew = descriptions.keys() & {one.id for one in ctx.store.departments.all()}
    if pairs and all(len(pair) > 1 or described_anew.intersection(pair) for pair in pairs):
        # Arrows and new descriptions alone change only the departments that they name.
        renamed = {old: pair[-1] for pair in pairs for old in pair[:-1]}
        pairs = [[id, renamed.get(id, id)] for id in before.ids] if renamed.keys() <= set(before.ids) else []
    elif 0 < len(pairs) < FEWEST_DEPARTMENTS and all(len(pair) == 1 and pair[0] in descriptions for pair in pairs):
        # Too few to be the list, so they join it.
        pairs = [*([id] for id in before.ids), *pairs]
    ids = list(dict.fromkeys(pair[-1] for pair in pairs if pair))
    known |= _taking_over(known, before, pairs)
    if written and len(ids) < FEWEST_DEPARTMENTS:
        raise ValueError("too few departments")
    listed = [known.get(id) or Department(id=id, name=id) for id in ids]
    ctx.store.departments.replace([described(one, descriptions.get(one.id)) for one in listed])
    ctx.engines.follow_departments()
    after = ctx.departments
    stated = {old: pair[-1] for pair in pairs for old in pair[:-1]}
    gone = [id for id in before.ids if id not in after.ids]
    heirs = {id: stated.get(id) or _successor(ctx, id, before, after) for id in gone}
    for thread in ctx.store.threads.all_open():
        suggestions = [id for id in thread.suggestions if id in after.ids]
        if thread.department in heirs or suggestions != thread.suggestions:
            ctx.store.threads.update(
                thread, department=heirs.get(thread.department, thread.department), suggestions=suggestions
            )
            ctx.changes.touch(thread.id)
    # A guess moves people and open questions. Only what a moderator has stated also changes the labels of the past.
    for old in stated.keys() & gone:
        ctx.store.history.relabel([old, before.label(old)], stated[old])
    moved: set[str] = set()
    for doctor in ctx.store.members.with_role("doctor"):
        own = {id for id in map(before.find, doctor.departments) if id}
        if own & heirs.keys():
            moved |= own & heirs.keys()
            ctx.store.members.amend(doctor, departments=sorted({heirs.get(id, id) for id in own}))
    for application in ctx.store.applications.submitted():
        if chosen := application.fields.get("departments"):
            carried = sorted({heirs.get(id, id) for id in chosen})
            ctx.store.applications.update(application, fields=application.fields | {"departments": carried})
    ctx.changes.dispatch_due = True
    return {before.label(id): after.label(heirs[id]) for id in gone if id in moved}


def _taking_over(
    known: Mapping[str, Department], before: Directory, pairs: Sequence[Sequence[str]]
) -> dict[str, Department]:
    """Returns the departments that others are merged into or renamed to, described so as to get their questions."""
    staying = {pair[-1] for pair in pairs if pair}
    heirs: dict[str, Department] = {}
    for *olds, new in filter(None, pairs):
        for old in (known[id] for id in olds if id in before.ids and id not in staying):
            own, *taken = parts_of(old)
            renamed = Department(id=new, name=new, description=own.description)
            is_merge = new in before.ids or new in heirs
            heirs[new] = including(heirs.get(new) or known.get(new, renamed), [own, *taken] if is_merge else taken)
    return heirs


def _id_of(ctx: ReadContext, known: Mapping[str, Department], name: str) -> str:
    """Returns the id of the department with this name, in any of the bot's languages. A new one's id is its name."""
    catalogues = ctx.i18n.catalogues
    translated = {
        catalogues.translator(tag)(one.label): id for tag in catalogues.languages for id, one in known.items()
    }
    return Directory(list(known.values())).find(name) or translated.get(name) or name


def _successor(ctx: EngineContext, id: str, before: Directory, after: Directory) -> str:
    """Returns the new name in its place in a list of the same length, or else the department most like it."""
    if len(before.ids) == len(after.ids) and (in_its_place := after.ids[before.ids.index(id)]) not in before.ids:
        is_reordered = any(old != new and new in before.ids for old, new in zip(before.ids, after.ids, strict=True))
        if not is_reordered:
            return in_its_place
    vector = ctx.engines.read(before.label(id)).vector
    likeness = {other: float(vector @ ctx.engines.read(after.label(other)).vector) for other in after.ids}
    closest = max(likeness, key=likeness.__getitem__)
    return closest if likeness[closest] >= LEAST_LIKENESS else after.find(GENERAL) or closest
