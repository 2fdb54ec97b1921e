"""How many pings a question is owed. `dispatch` finds the people."""

from collections.abc import Iterable

from bot.core.context import WriteContext
from bot.questions.messages.moderator_summary import send_summary
from storage.tables.outbox import MessageKind
from storage.tables.threads import Ping, PingState, Thread, Waiting


def restart(ctx: WriteContext, thread: Thread, with_peers: bool = True) -> None:
    ctx.store.threads.update(thread, state="open", needs_doctor=True, wave=0, waiting=None, active_at=ctx.clock())
    _send(ctx, thread, with_peers)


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
    elif ping.state == "open" and ping.role == "peer" and thread.open_to_peers:
        ctx.store.threads.update(thread, peers_owed=min(thread.peers_owed + 1, ctx.policy.wave_size))
    end_pings(ctx, [ping], state)


def release_expired(ctx: WriteContext) -> None:
    for ping in ctx.store.pings.open_since(ctx.clock() - ctx.policy.ping_lifetime):
        if ping.role == "doctor":
            replace_ping(ctx, ping, "released")
        else:
            end_pings(ctx, [ping], "released")


def report_waiting(ctx: WriteContext, thread: Thread, why: Waiting) -> None:
    ctx.store.threads.update(thread, waiting=why)
    ctx.changes.touch(thread.id)
    # A card that has yet to go out says so itself. An edit to an older one would notify nobody.
    if ctx.store.outbox.about(MessageKind.CARD, thread.id):
        _ = ctx.i18n.for_reader(thread.asker)
        words = _(
            "No doctor has answered #{number} yet, and I have told the moderators. It stays in the queue. "
            "If things get worse or you are worried, please see a doctor or call {emergency}."
        )
        ctx.messenger.tell_asker(thread, words.format(number=thread.id, emergency=ctx.i18n.emergency_number(_)))
    send_summary(ctx, thread)
