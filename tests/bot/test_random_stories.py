"""Runs the seeded stories of `stories/`, and shows that each of their checks notices a bot that has been broken."""

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis.stateful import run_state_machine_as_test

from tests.bot.community import SKIN
from tests.bot.stories.story import Story

pytestmark = pytest.mark.slow


def test_whatever_happens_nothing_is_lost_leaked_untrue_or_unattended(resources, monkeypatch, caplog):
    monkeypatch.setattr("bot.telegram.send_errors.LONGEST_HOLD_AFTER_A_TIMEOUT", 0)
    # A story takes seconds, so a failing one is shown as it ran, and not shrunk.
    quick = settings(
        max_examples=5, stateful_step_count=30, phases=[Phase.generate], suppress_health_check=list(HealthCheck)
    )
    run_state_machine_as_test(lambda: Story(resources), settings=quick)
    assert [record for record in caplog.records if record.levelname == "ERROR"] == []


@pytest.mark.parametrize(
    ("function", "result", "complaint"),
    [
        ("bot.moderation.direct_messages.to_moderator", None, "Lost without a word"),
        ("bot.questions.messages.card.status", "💬 A doctor has answered.", "Untrue card"),
        ("bot.questions.messages.ping._state", "✓ You answered.", "Untrue ping"),
        ("bot.questions.sync_messages.receipt", "Your answer to #1 was delivered.", "Untrue receipt"),
        ("storage.tables.alerts.Alerts.due", [], "Unattended emergency"),
    ],
)
def test_a_broken_bot_is_noticed(resources, monkeypatch, function, result, complaint):
    monkeypatch.setattr(function, lambda *_: result)
    story = Story(resources)
    try:
        with pytest.raises(AssertionError, match=complaint):
            story.some_have_asked([(0, SKIN, "in private", None)], who=1, refusing=0)
            story.time_passes(31)
            story.helper_answers(0, "voice", then=None, twice=False)
            story.moderator_talks(0, None, with_reply=False, written_back="Please phone my sister.")
            story.everything_holds()
    finally:
        story.has_failed = True
        story.teardown()
