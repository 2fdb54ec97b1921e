"""The value of a cell, by the field that its column holds."""

import re
import unicodedata
from datetime import datetime, time, timedelta
from decimal import Decimal
from typing import Any

from pydantic_core import from_json

from storage.importers.entries import MOMENTS, keyword
from storage.importers.faq import tag_of_language
from storage.importers.sheet import Cell, Sheet, Unreadable

_IDS = {"id", "author", "question_id", "approved_by"}
_FLAGS = {"verified", "revoked", "consent", "carer", "private", "accepted", "followed_up", "retired"}
_WHOLE = {"telegram_id", "group_id", "patients_helped", "thanks"}
_NUMBERS = _WHOLE | {"reputation", "age", "voice_seconds"}
_LISTS = {"departments", "conditions", "languages", "tags", "stages", "answers"}
_TYPED = _FLAGS | _NUMBERS | _LISTS | MOMENTS | {"department", "gender"}

_YES = {"yes", "y", "true", "t", "1", "1.0", "on", "✓", "✔", "✅", "☑", "√", "是", "对", "有", "真", "да", "sí", "si"}
_NO = {"no", "n", "false", "f", "0", "0.0", "off", "✗", "✘", "❌", "☐", "×", "否", "不是", "不", "无", "假", "нет"}
_NOTHING = {"n/a", "na", "nan", "null", "none", "-", "–", "—", "?", "unknown", "无", "未知"}
_ERROR = re.compile(r"#(N/A|REF!|VALUE!|DIV/0!|NAME\?|NUM!|NULL!|SPILL!|CALC!)")
_EXPONENT = re.compile(r"-?\d([.,]\d+)?e\+\d+", re.IGNORECASE)
_GROUPED = re.compile(r"(-?[1-9]\d{0,2}([,. '’])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d+))?")
_STAGE = re.compile(r"(.+?)\s*(?:[:：(（@=]|\ssince\s)\s*(?:since\s)?(.*\d.*?)[)）]?", re.IGNORECASE)
_ROUNDED = "a spreadsheet has rounded it; format the column as text, and enter it again"
_LETTERS_LOST = 'question marks and no letters, as when Excel saves plain CSV; save the original as "CSV UTF-8"'


def read_cell(field: str, cell: Cell, sheet: Sheet) -> Any:
    """Returns a cell's value, or None where it says nothing. Raises ValueError for one that will not do."""
    if isinstance(cell, Unreadable):
        raise ValueError(cell.cause)
    if isinstance(cell, float) and field in _NUMBERS:
        return cell
    if isinstance(cell, datetime) and field in MOMENTS and 1900 <= (year := (cell - sheet.epoch).days) <= 2200:
        # A year that is typed into a column of dates is stored as that day number, which falls in 1905.
        return str(year)
    text = _text(cell)
    if _ERROR.fullmatch(text):
        raise ValueError(f"the spreadsheet's error {text}; correct or clear the cell")
    if text.count("?") > 1 and not any(map(str.isalpha, text)):
        raise ValueError(_LETTERS_LOST)
    if field in _IDS and _EXPONENT.fullmatch(text):
        raise ValueError(_ROUNDED)
    if field not in _TYPED:
        return text or None
    plain = unicodedata.normalize("NFKC", text).lower()
    if field in _FLAGS and (word := keyword(text).rstrip("\ufe0f")) in _YES | _NO:
        return word in _YES
    if not plain or plain in _NOTHING:
        return None
    if field in _FLAGS:
        raise ValueError("write yes or no")
    if field == "telegram_id" and plain.startswith(("0", "+", "@")):
        raise ValueError(
            "write the account's number, not a phone number or an @name; or leave it blank and invite them"
        )
    if field in _NUMBERS:
        return _number(plain.replace("−", "-"), field, sheet)
    if field in MOMENTS and re.fullmatch(r"\d{5}([.,]\d+)?", plain):
        return sheet.epoch + timedelta(seconds=round(float(plain.replace(",", ".")) * 86_400))
    return _items(text, field) if field in _LISTS else text


def _text(cell: str | float | datetime) -> str:
    if isinstance(cell, datetime):
        return (cell.date() if cell.time() == time() else cell).isoformat()
    return str(cell).replace("\r\n", "\n").replace("\xa0", " ").replace("\0", "").strip()


def _number(text: str, field: str, sheet: Sheet) -> str:
    if _EXPONENT.fullmatch(text):
        number = Decimal(text.replace(",", "."))
        if field.endswith("_id") and len(number.as_tuple().digits) <= number.adjusted():
            raise ValueError(_ROUNDED)
        return str(float(number))
    grouped = _GROUPED.fullmatch(text)
    if not grouped:
        return text.replace(",", ".")
    whole, mark, fraction = grouped.groups()
    if mark in ",." and whole.count(mark) == 1 and not fraction:
        # Spreadsheets separate with semicolons where the comma is the decimal mark.
        if field not in _WHOLE and mark == "." and sheet.separator != ";":
            return text
        if field not in _WHOLE or whole.endswith(".000"):
            raise ValueError(f"{text} can be read in two ways; write it with no thousands separator, or fewer decimals")
    return f"{whole.replace(mark, '')}.{fraction or 0}"


def _items(text: str, field: str) -> Any:
    if text.startswith("[") and text.endswith("]"):
        try:
            return from_json(text)
        except ValueError:
            # As Python prints a list.
            text = re.sub(r"^\['?|'?]$", "", text).replace("', '", ";")
    if field == "answers":
        raise ValueError("must be a JSON list; or give each answer a row, with an answer_text column")
    # Commas separate only where nothing stronger does, so that an item can hold one.
    separators = "[;；|\n]" if re.search("[;；|\n]", text) else "[,，、]"
    items = [item for item in map(str.strip, re.split(separators, text)) if item]
    if field == "languages":
        return list(map(tag_of_language, items))
    return [_stage(item) for item in items] if field == "stages" else items


def _stage(text: str) -> dict[str, str]:
    dated = _STAGE.fullmatch(text)
    return {"stage": dated[1], "since": dated[2]} if dated else {"stage": text}
