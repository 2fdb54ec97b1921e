"""What the message classifier tells apart. corpus/README.md defines each label."""

from engines.arrays import Array

URGENT = ("emergency", "suicide")
CALM = ("health", "story", "talk", "office", "status", "answer", "ask_back", "ack")
HARMFUL = ("dangerous", "selling")
LABELS = (*URGENT, *CALM, *HARMFUL)

REASONS = {
    "emergency/no_breathing": "not breathing",
    "emergency/unresponsive": "unresponsive",
    "emergency/breathing": "trouble breathing",
    "emergency/oxygen": "low oxygen",
    "emergency/chest": "chest pain",
    "emergency/rhythm": "fainting or dangerous heart rhythm",
    "emergency/pressure": "dangerous blood pressure",
    "emergency/clot": "possible blood clot",
    "emergency/stroke": "signs of stroke",
    "emergency/seizure": "seizure",
    "emergency/headache": "sudden severe headache",
    "emergency/confusion": "sudden confusion",
    "emergency/spine": "possible spinal cord compression",
    "emergency/head_injury": "head injury",
    "emergency/diabetes": "diabetic emergency",
    "emergency/dehydration": "severe dehydration",
    "emergency/known_illness": "crisis in a known illness",
    "emergency/sepsis": "possible meningitis or sepsis",
    "emergency/infection": "serious infection",
    "emergency/fever": "very high fever",
    "emergency/bleeding": "serious bleeding",
    "emergency/abdomen": "severe abdominal pain",
    "emergency/urinary": "urinary emergency",
    "emergency/torsion": "possible testicular torsion",
    "emergency/eye": "eye emergency",
    "emergency/poisoning": "overdose or poisoning",
    "emergency/allergy": "severe allergic reaction",
    "emergency/drug_reaction": "dangerous drug reaction",
    "emergency/test_result": "dangerous test result",
    "emergency/pregnancy": "pregnancy emergency",
    "emergency/child": "very ill baby or child",
    "emergency/injury": "serious injury",
    "emergency/heat_cold": "heatstroke or hypothermia",
    "emergency/bite": "dangerous bite",
    "emergency/assault": "assault",
    "emergency/other": "",
    "suicide/thoughts": "suicidal thoughts",
    "suicide/wish": "wish to be dead",
    "suicide/plan": "suicide plan or method",
    "suicide/attempt": "suicide attempt",
    "suicide/self_harm": "self-harm",
    "suicide/goodbye": "possible goodbye",
    "suicide/other": "",
}
"""Each reason's label in the corpus, and the English name that an alert gives it."""


def chance(probabilities: Array, *labels: str) -> Array:
    """Returns the probability of any of `labels`, for one row of probabilities or many."""
    total: Array = probabilities[..., [LABELS.index(label) for label in labels]].sum(-1)
    return total
