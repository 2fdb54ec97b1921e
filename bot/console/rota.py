"""Who hears of an emergency: the moderators' hours, and the clinicians who may be woken."""

from bot.console.request import ConsoleRequest, Page
from bot.emergencies import rota


def rota_page(request: ConsoleRequest) -> Page:
    ctx = request.ctx
    people = ctx.store.people
    locale = ctx.i18n.locale_of(request.moderator)
    moderators = filter(None, map(people.get, ctx.roles.moderators()))
    return "rota", {
        "moderators": [(one, rota.describe_shifts(one.duty, locale)) for one in moderators],
        "on_duty": rota.on_duty(ctx),
        "own_hours": rota.describe_shifts(people[request.moderator].duty, locale),
        "gaps": rota.uncovered_hours(ctx, locale),
        "zone_name": ctx.policy.time_zone,
        "wakers": [one for one in people.willing_to_wake() if ctx.roles.role_of(one.id) == "doctor"],
        "now": ctx.clock(),
    }
