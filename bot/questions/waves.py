"""How many pings a question is owed. `dispatch` finds the people."""

from collections.abc import Iterable
from datetime import timedelta

from bot.core.context import THREADS_AT_ONCE, WriteContext
from bot.questions.messages.moderator_summary import send_summary
from storage.tables.outbox import MessageKind
from storage.tables.threads import Ping, PingState, Thread, Waiting


def restart(ctx: WriteContext, thread: Thread, with_peers: bool = True) -> None:
    """Starts from the first wave, and reopens the question if it had ended."""
    ctx.store.threads.update(
        thread, state="open", office=False, advert=False, needs_doctor=True, wave=0, waiting=None, active_at=ctx.clock()
    )
    _send(ctx, thread, with_peers)


def end_library_wait(ctx: WriteContext, thread: Thread) -> None:
    if thread.awaits_verdict_on_entry:
        restart(ctx, thread)


def postpone(ctx: WriteContext, thread: Thread, wait: timedelta) -> None:
    """Holds the next wave back while a clinician is talking with the asker. An emergency's waves go on."""
    if thread.state == "open" and thread.needs_doctor and not thread.urgent:
        # The clinician stands in for a first wave that was waiting for the library.
        ctx.store.threads.update(
            thread, wave=max(thread.wave, 1), next_wave_at=ctx.clock() + wait, doctors_owed=0, waiting=None
        )
        ctx.changes.touch(thread.id)


def resume(ctx: WriteContext, thread: Thread) -> None:
    """Ends any postponement."""
    if thread.next_wave_at:
        ctx.store.threads.update(thread, next_wave_at=min(thread.next_wave_at, ctx.clock() + ctx.policy.wave_gap))


def advance(ctx: WriteContext, thread: Thread) -> None:
    if thread.wave < ctx.policy.waves:
        _send(ctx, thread, with_peers=thread.needs_doctor)
        return
    ctx.store.threads.update(thread, next_wave_at=None)
    if thread.needs_doctor:
        report_waiting(ctx, thread, "unanswered")


def _send(ctx: WriteContext, thread: Thread, with_peers: bool) -> None:
    ctx.store.threads.update(
        thread,
        wave=thread.wave + 1,
        next_wave_at=ctx.clock() + ctx.policy.wave_gap,
        doctors_owed=ctx.policy.wave_size,
        peers_owed=ctx.policy.wave_size if with_peers and thread.open_to_peers else 0,
    )
    ctx.changes.touch(thread.id)


def stop(ctx: WriteContext, thread: Thread) -> None:
    ctx.store.threads.update(thread, needs_doctor=False, next_wave_at=None, doctors_owed=0, peers_owed=0, waiting=None)
    ctx.changes.touch(thread.id)


def end_pings(ctx: WriteContext, pings: Iterable[Ping], state: PingState) -> None:
    for ping in pings:
        ctx.store.pings.update(ping, state=state)
        ctx.changes.touch(ping.thread)


def replace_ping(ctx: WriteContext, ping: Ping, state: PingState) -> None:
    """Ends a ping. If it was still waiting for its helper, the next person is owed one."""
    thread = ctx.store.threads[ping.thread]
    if ping.state == "open" and ping.role == "doctor" and thread.needs_doctor:
        ctx.store.threads.update(thread, doctors_owed=min(thread.doctors_owed + 1, ctx.policy.wave_size))
        resume(ctx, thread)
    elif ping.state == "open" and ping.role == "peer" and thread.open_to_peers:
        ctx.store.threads.update(thread, peers_owed=min(thread.peers_owed + 1, ctx.policy.wave_size))
    end_pings(ctx, [ping], state)


def release_expired(ctx: WriteContext) -> bool:
    """Returns whether more may be due."""
    pings = ctx.store.pings.open_since(ctx.clock() - ctx.policy.ping_lifetime, THREADS_AT_ONCE)
    for ping in pings:
        if ping.role == "doctor":
            replace_ping(ctx, ping, "released")
        else:
            end_pings(ctx, [ping], "released")
    return len(pings) == THREADS_AT_ONCE


def report_waiting(ctx: WriteContext, thread: Thread, why: Waiting) -> None:
    ctx.store.threads.update(thread, waiting=why)
    ctx.changes.touch(thread.id)
    # A card that has yet to go out says so itself. An edit to an older one would notify nobody.
    if ctx.store.outbox.about(MessageKind.CARD, thread.id):
        _ = ctx.i18n.for_reader(thread.asker)
        if ctx.store.replies.has_doctors_answer(thread.id):
            news = _("I have found no other doctor for #{number} yet, and have told the moderators.")
        else:
            news = _("No doctor has answered #{number} yet, and I have told the moderators.")
        advice = _(
            "It stays in the queue. If things get worse or you are worried, please see a doctor or call {emergency}."
        )
        words = f"{news} {advice}".format(number=thread.id, emergency=ctx.i18n.emergency_number(_))
        ctx.messenger.tell_asker(thread, words)
    send_summary(ctx, thread, _moderators_to_tell(ctx, thread))


def _moderators_to_tell(ctx: WriteContext, thread: Thread) -> list[int]:
    """Returns every moderator, but in an emergency only those who have its alert, so that the others may sleep."""
    alerts = [alert for alert in ctx.store.alerts.of_thread(thread.id) if not alert.closed]
    alerted = {post.chat for alert in alerts for post in ctx.store.outbox.about(MessageKind.ALERT, alert.id)}
    moderators = list(ctx.roles.moderators())
    return [moderator for moderator in moderators if moderator in alerted] or moderators
