"""Roles as a roster words them."""

import re
import unicodedata
from typing import NamedTuple

from engines.records import Role


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text).casefold())


def _phrases(listed: str) -> set[str]:
    return {" ".join(_words(phrase)) for phrase in listed.split(",")}


_ROLES: dict[Role, set[str]] = {
    "doctor": _phrases(
        "doctor, doctors, dr, clinician, 医生, 醫生, 医师, 醫師, 大夫, médico, médica, doctora, врач, доктор"
    ),
    "peer": _phrases(
        """peer, peers, peer mentor, peer supporter, peer support, peer support worker, peer helper, peer volunteer,
        peer educator, peer coach, peer navigator, peer worker, mentor, patient mentor, expert patient, buddy,
        病友, 同伴, 同伴支持者, 病友志愿者, 病友志工, mentora, paciente experto, paciente experta,
        наставник, равный консультант"""
    ),
    "patient": _phrases("patient, patients, member, 患者, 病人, paciente, пациент, пациентка"),
}
_PROFESSIONS = _phrases(
    """nurse, nurse practitioner, nurse specialist, nurse consultant, rn, midwife, health visitor, paramedic,
    pharmacist, dietitian, dietician, nutritionist, diabetes educator, physiotherapist, physio, physical therapist,
    occupational therapist, speech therapist, speech and language therapist, respiratory therapist, psychologist,
    psychotherapist, podiatrist, optometrist, audiologist, radiographer, dentist, physician, physician assistant,
    physician associate, gp, general practitioner, surgeon, psychiatrist, paediatrician, pediatrician, cardiologist,
    dermatologist, diabetologist, endocrinologist, gastroenterologist, gynaecologist, gynecologist, haematologist,
    hematologist, nephrologist, neurologist, obstetrician, oncologist, ophthalmologist, pulmonologist, radiologist,
    rheumatologist, urologist,
    护士, 护师, 护士长, 药师, 药剂师, 营养师, 康复师, 助产士, 心理治疗师, 牙医, 主任医师, 副主任医师, 主治医师,
    住院医师, 護士, 護理師, 藥師, 藥劑師, 營養師, 物理治療師, 職能治療師, 助產士, 心理師, 牙醫, 主治醫師,
    住院醫師,
    enfermera, enfermero, farmacéutica, farmacéutico, dietista, nutricionista, matrona, fisioterapeuta, psicóloga,
    psicólogo, dentista, медсестра, медбрат, медицинская сестра, фельдшер, акушерка, фармацевт, провизор, диетолог,
    психолог, стоматолог, терапевт"""
)
# A list of what may come first, and not of what may not: a "student nurse" must never become a clinician unnoticed.
_QUALIFIERS = _phrases(
    """advanced, chief, clinical, community, consultant, district, head, hospital, lead, practice, registered, senior,
    specialist, staff, cancer, cardiac, diabetes, family, mental, health, oncology, paediatric, pediatric, renal,
    respiratory, stoma"""
)


class NamedRole(NamedTuple):
    role: Role
    profession: str = ""


def role_named(typed: str) -> NamedRole:
    """Returns the role that a roster's words stand for. A clinician's own profession is kept as it was typed."""
    words = _words(typed)
    for role, phrases in _ROLES.items():
        if " ".join(words) in phrases:
            return NamedRole(role)
    while words and " ".join(words) not in _PROFESSIONS and words[0] in _QUALIFIERS:
        del words[0]
    if " ".join(words) in _PROFESSIONS or words == ["doctor"]:
        return NamedRole("doctor", " ".join(typed.split()).rstrip(".。"))
    raise ValueError(
        "write doctor, peer or patient, or a profession such as Nurse; for another clinician, write doctor and put "
        "the profession in title"
    )


def title_with(profession: str, title: object) -> str:
    """Returns the title that patients see on a clinician's answers, which must name the profession."""
    given = str(title or "").strip()
    return given if profession.casefold() in given.casefold() else ", ".join(filter(None, [profession, given]))
