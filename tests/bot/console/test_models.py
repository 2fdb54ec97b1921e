import re
from datetime import UTC, datetime

import pytest
from playwright.async_api import expect

from bot.console.rendering import with_zone
from bot.console.verdicts import verdict
from bot.core.clock import zone_from_name
from bot.core.translation import N_
from storage.tables.models import Model, Run
from tests.bot.console.visiting import click, confirm, refresh, visit

NOON = datetime(2027, 1, 4, 12, tzinfo=UTC)
INTERNAL_NAMES = re.compile(r"\b(router|acceptance|blend|paper|starter|promoted|cpu|time_zone)\b|· helpers")


def model(name="blend", **fields):
    described = {"rows": 0, "first_asked_at": None, "last_asked_at": None, "seed": 0, "device": "cpu", "figures": {}}
    basis = {"encoder": "", "departments": []}
    return Model(engine="acceptance", kind=name, name=name, trained_at=NOON, **described | basis | fields)


def run(state, **scores):
    figures = {name: {"1 - Brier": score, "AUC": 0.7} for name, score in scores.items()}
    return Run(engine="acceptance", started_at=NOON, finished_at=NOON, state=state, figures=figures, reason="blend won")


def promote(c, resources, folder):
    """Makes a model live that needs no files."""
    folder.mkdir()
    basis = {"encoder": resources.reader.encoder.version, "departments": c.service.engines.directory.ids}
    figures = {f"calibration 3 {part}": 0.3 for part in ("predicted", "observed", "count")}
    with c.store.transaction():
        live = c.store.models.register(model("starter", figures=figures, **basis), folder, [], set())
        c.store.runs.update(
            c.store.runs.add(run("promoted", live=0.7, starter=0.8, paper=0.6, blend=0.7)), model=live.id
        )


async def test_a_rollback_asks_first_and_leaves_a_trace_and_no_internal_name_shows(c, screen, resources, tmp_path):
    promote(c, resources, tmp_path / "files")
    await c.set("Time zone", "UTC+8")
    await visit(c, screen, "/models")
    await expect(screen.get_by_role("img", name="Calibration")).to_be_visible()
    await confirm(c, screen, "Roll back")
    await expect(screen.get_by_role("region", name="Scoring answers")).to_contain_text("since been rolled back")
    trace = screen.get_by_role("listitem").filter(has_text="Moderator Heron")
    await expect(trace).to_have_text("Scoring answers rolled back 2027-01-04 20:00 UTC+8 · Moderator Heron")
    await click(c, screen.get_by_role("region", name="Choosing peer helpers"), "Retrain")
    assert c.store.models.good_ids() == [] and [one.engine for one in c.store.runs.queued()] == ["helpers"]
    for path in ("/models", "/log"):
        await visit(c, screen, path)
        assert not INTERNAL_NAMES.search(await screen.get_by_role("main").text_content())
    await expect(screen.get_by_text("Changed a setting · Time zone")).to_be_visible()


async def test_the_page_follows_a_run_and_leaves_open_figures_open(c, console, resources, tmp_path):
    promote(c, resources, tmp_path / "files")
    await visit(c, console, "/models")
    await console.get_by_text("Figures for specialists").click()
    await c.say(c.moderator, "/retrain")
    await refresh(console)
    await expect(console.get_by_role("region", name="Scoring answers")).to_contain_text("waiting to start")
    await expect(console.get_by_role("columnheader", name="AUC")).to_be_visible()


@pytest.mark.parametrize(
    ("compared", "promoted", "said", "unsaid"),
    [
        (run("promoted", starter=0.7, blend=0.8), model(), "scored 0.800, against 0.700", "chance"),
        (run("promoted", starter=1.0, blend=1.0), model(), "tied at 1.000", "against"),
        (run("promoted", starter=0.5, live=0.8001, blend=0.8004), model(), "tied at 0.800", "against"),
        (run("promoted", starter=0.7, paper=0.81, blend=0.8), model(), "Another scored 0.810", "tied"),
        (run("promoted", starter=0.5, live=0.81, blend=0.8), model(), "scored 0.800, against 0.810", "tied"),
        (run("promoted", paper=0.8), model("paper"), "Research model: put to use.", "scored"),
        (run("rejected", starter=0.8, paper=0.81, blend=0.79), None, "0.810, but so small a lead may be chance", "put"),
        (run("rejected", starter=0.8, blend=0.7), None, "Nothing changed", "chance"),
    ],
)
def test_a_verdict_agrees_with_the_figures_beside_it(compared, promoted, said, unsaid):
    words = verdict(compared, promoted, N_)
    assert said in words and unsaid not in words


@pytest.mark.parametrize(
    ("zone", "shown"),
    [("Europe/London", "12:00 UTC"), ("Asia/Shanghai", "20:00 UTC+8"), ("America/St_Johns", "08:30 UTC-3:30")],
)
def test_a_time_names_its_zone(zone, shown):
    assert with_zone(NOON.astimezone(zone_from_name(zone))) == f"2027-01-04 {shown}"
