"""A training run's outcome in words, worked out from its figures so that the two cannot disagree."""

from bot.core.translation import N_, Translate
from engines.acceptance.engine import AcceptanceEngine
from engines.doctors.engine import DoctorsEngine
from engines.helpers.engine import HelpersEngine
from engines.routing.engine import RoutingEngine
from jobs.training.model_selection import LIVE, STARTER
from storage.tables.models import Model, Retirement, Run

DIGITS = 3
HEADLINES = {
    "router": RoutingEngine.headline,
    "doctors": DoctorsEngine.headline,
    "helpers": HelpersEngine.headline,
    "acceptance": AcceptanceEngine.headline,
}
_MODEL_NAMES = {
    STARTER.name: N_("Built-in model"),
    LIVE: N_("Earlier model"),
    "paper": N_("Research model"),
    "MINT": N_("Research model"),
    "blend": N_("Combined model"),
}
_RETIREMENTS: dict[Retirement, str] = {
    "rolled-back": N_("That model has since been rolled back."),
    "corrupt": N_("That model was later found damaged, and set aside."),
    "outdated": N_("That model has since been deleted, because what it learned from changed."),
    "expired": N_("That model has since been replaced."),
}


def model_name(name: str, _: Translate) -> str:
    return _(_MODEL_NAMES[name]) if name in _MODEL_NAMES else _("Larger combined model")


def scores_of(run: Run) -> dict[str, float]:
    """Returns the deciding figure of each model that was compared, rounded as it is shown."""
    headline = HEADLINES[run.engine]
    return {name: round(figures[headline], DIGITS) for name, figures in run.figures.items() if headline in figures}


def verdict(run: Run, promoted: Model | None, _: Translate) -> str:
    if run.state not in ("promoted", "rejected"):
        return run.reason
    scores = scores_of(run)
    incumbent = LIVE if LIVE in scores else STARTER.name
    chosen = promoted.name if promoted else incumbent
    if promoted is None:
        sentences = [_("Nothing changed: no new model did clearly better than the one in use.")]
    elif chosen not in scores or incumbent not in scores:
        sentences = [_("{name}: put to use.").format(name=model_name(chosen, _))]
    else:
        if scores[chosen] != scores[incumbent]:
            words = _("{name}: put to use. It scored {score}, against {before} for the model that was in use.")
        else:
            words = _("{name}: put to use. It tied at {score} with the model that was in use, and has learned more.")
        sentences = [
            words.format(name=model_name(chosen, _), score=_shown(scores[chosen]), before=_shown(scores[incumbent]))
        ]
    # Selection passes over the highest figure only when its lead is within chance.
    if chosen in scores and (best := max(scores.values())) > scores[chosen]:
        sentences.append(_("Another scored {score}, but so small a lead may be chance.").format(score=_shown(best)))
    if promoted and promoted.state != "good":
        sentences.append(_(_RETIREMENTS[promoted.state]))
    return " ".join(sentences)


def _shown(score: float) -> str:
    return f"{score:.{DIGITS}f}"
