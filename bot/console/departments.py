"""The community's departments, to rename or merge."""

from collections import Counter

from bot.console.request import ConsoleRequest, Page
from bot.moderation.department_list import LONGEST_NAME


def departments_page(request: ConsoleRequest) -> Page:
    ctx = request.ctx
    directory = ctx.departments
    doctors: Counter[str | None] = Counter()
    for spelling, count in ctx.store.members.doctors_by_department().items():
        doctors[directory.find(spelling)] += count
    return "departments", {
        "departments": directory.ids,
        "doctors": doctors,
        "open_questions": Counter(thread.department for thread in ctx.store.threads.all_open() if not thread.office),
        "longest_name": LONGEST_NAME,
    }
