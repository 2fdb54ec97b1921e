"""Masks contact details and record numbers in a text, and leaves doses, dates and readings as they are."""

import re
from collections.abc import Iterator
from itertools import pairwise

import phonenumbers

MASK = "▒▒▒"
FEWEST_DIGITS = 7
FEWEST_DIGITS_AFTER_CUE = 5
MOST_DIGITS = 15
# Nothing looks further back than this, which keeps the work linear.
CUE_REACH = 48
EMERGENCY_NUMBERS = frozenset("000 03 061 101 102 103 110 111 112 119 120 911 988 999 116123 12320 12356".split())  # noqa: SIM905

_Span = tuple[int, int]
_BLANK = "\0"
# One character for one, so that a position in the plain text is the same position in the original.
_PLAIN = str.maketrans(
    {chr(code): chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)}
    | {chr(zero + digit): str(digit) for zero in (0x660, 0x6F0, 0x966) for digit in range(10)}
    | dict.fromkeys("‐‑‒–—−", "-")
    | dict.fromkeys("\t\u00a0\u2009\u200b\u200c\u200d\u202f\u3000", " ")
)
# Chinese has no spaces, so `\b` will not do: a word ends where the letters of a spaced script do.
_LETTER = "a-zà-öø-ÿа-яё"


def _words(spaced: str, unspaced: str) -> str:
    """Returns a pattern for any of the words. In `spaced`, `*` is any ending and `_` is an optional space or dot."""
    choices = "|".join(spaced.split()).replace("*", f"[{_LETTER}]{{0,8}}").replace("_", "[ .-]{0,2}")
    return rf"(?:(?<![{_LETTER}])(?:{choices})(?![{_LETTER}])|{'|'.join(unspaced.split())})"


def _compile(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


_MAILBOX = f"{_LETTER}0-9._%+'-"
_ADDRESS = _compile(
    rf"(?<![{_MAILBOX}])[{_MAILBOX}]++(?:@| ?[(\[]at[)\]] ?)(?:[{_LETTER}0-9-]{{1,63}}\.){{1,6}}"
    rf"(?!(?:mg|ml|am|pm)\b)[{_LETTER}]{{2,24}}"
    rf"|(?<![{_MAILBOX}])[{_MAILBOX}]++(?: ?@ ?| at )(?:gmail|hotmail|yahoo|outlook|icloud|yandex|qq)"
    r"(?: ?[.,。] ?| dot )(?:com|ru|es|co\.uk)"
    rf"|(?<![{_MAILBOX}])[{_MAILBOX}]++@(?:gmail|hotmail|yahoo|outlook|icloud|yandex|qq)"
    r"|(?<![a-z0-9])(?:(?:https?://)?(?:www\.)?(?:t\.me|telegram\.(?:me|dog)|wa\.me|(?:chat|api)\.whatsapp\.com)/"
    r"|tg://)"
    r"[a-z0-9_+/?=&%.-]*[a-z0-9_]"
    r"|(?<![a-z0-9-])(?:https?://)?[a-z0-9_]{4,32}\.t\.me(?![a-z])"
    # "10 units @bedtime" is a dose.
    r"|(?<![a-z0-9])@(?!(?:night|nite|bedtime|noon|midnight|morning|evening|breakfast|lunch|dinner|home|work|rest"
    r"|least|times?|once|first|birth|school|hospital|present|about|around)(?![a-z0-9_]))[a-z][a-z0-9_]{3,31}"
)
_HANDLE = _compile(
    _words("wechat weixin vx wx skype", "微信号?")
    + r"(?: id| is|[ :是]){0,4}(?P<id>[a-z][a-z_-]{0,19}[0-9_][a-z0-9_-]*)"
)

_NUMBER_WORD = r"(?:number|num|no|nr|id|\#)"
_RECORD_LABEL = _words(
    rf"""mrn ssn nhs chi nhi nino id dni nie nif curp nss nhc cip cpf rut passport medicare medicaid aadhaar
    (?:patient|hospital|record|chart|case|file|insurance|policy|member|membership|card|security|national|account
    |accession|claim|reference|ref|health|licen[cs]e)_{_NUMBER_WORD} medical_record
    (?:n[uú]mero|n[uú]m|n[º°o])_(?:de_)?(?:la_)?(?:historia|paciente|afiliaci[oó]n|afiliado|seguro|asegurado|tarjeta)
    historia_cl[ií]nica seguridad_social tarjeta_sanitaria expediente p[oó]liza pasaporte c[eé]dula
    снилс полис* омс дмс инн паспорт* медкарт* истори[яи]_болезни (?:номер|№)_(?:карты|истории|пациента)
    (?:медицинск|амбулаторн)*_карт*""".replace("\n    |", "|"),
    "(?:病历|病案|病例|住院|门诊|就诊|医保|社保|保单|护照|患者|病人|登记|病理|检查|档案|病歷|門診)[卡编]?[号號] "
    "身份[证證] 医保卡 社保卡 就诊卡",
)
_RECORD_LINK = _words(rf"{_NUMBER_WORD} is was es n[º°] n[uú]mero cl[ií]nica номер серия это", "[号號][码碼]? 是 为")
_RECORD = _compile(
    rf"{_RECORD_LABEL}(?:[ :#№=.(-]|{_RECORD_LINK}|\n(?! )){{0,10}}+"
    r"(?P<id>(?:[a-z]{1,6}[-/]?|(?-i:[A-Z]{1,3} ))?[0-9][a-z0-9]*+"
    r"(?:[-/.][a-z]?[0-9][a-z0-9]*+| (?:№ ?|номер )?[0-9]{2,}+[a-z]?(?![a-z]))*+(?:-[a-z](?![a-z]))?)"
)
_NATIONAL_ID = re.compile(
    r"(?<![A-Za-z0-9])(?:[0-9]{17}[Xx]"  # China
    r"|(?:[0-9]{8}|[0-9]{2}\.[0-9]{3}\.[0-9]{3}|[XYZ]-?[0-9]{7})(?<!000)-?[A-Z]"  # Spain
    r"|[A-Z]{4}[0-9]{6}[HM][A-Z]{5}[A-Z0-9][0-9]"  # Mexico
    r"|[A-Z]{2} ?[0-9]{2} ?[0-9]{2} ?[0-9]{2} ?[A-D]"  # Britain
    r")(?![A-Za-z0-9/])"
)

_PHONE_CUE = _compile(
    _words(
        """phone* telephone tel ph mobile cell(?!s|_count)(?<!white.cell)(?<!blood.cell) cellphone landline call
        ring text sms fax contact reach_me my_number whatsapp telegram viber wechat qq vx wx
        tel[eé]fono tlf tfno m[oó]vil celular ll[aá]m* mi_n[uú]mero contacto wasap
        тел телефон* моб мобильн* сотов* звон* позвон* перезвон* мой_номер ватсап* вотсап* вайбер* телеграм*""",
        "电话 電話 手机 手機 座机 联系 聯繫 号码 微信 致电 拨打",
    )
)
_MEASURE_CUE = _compile(
    _words(
        """glucose sugar* bg bgl bp pressure pulse heart_rate hr weight* temp temperature* reading* level* count* value*
        result* range platelet* plt wbc rbc cells leu[ck]ocyte* neutrophil* lymphocyte* load vl copies dna rna pcr
        titer* titre* b?hcg beta* afp cea psa ck cpk ldh alt ast bnp probnp ferritin dimer troponin lipase amylase
        creatinine cholesterol triglyceride* estradiol prolactin ige igg hbsag cd4 sperm dose* dosage insulin units
        steps calories peak_flow
        glucosa glucemia* az[uú]car presi[oó]n tensi[oó]n pulso peso plaqueta* leucocito* hemat[ií]es eritrocito*
        carga_viral nivel* valor* resultado* recuento lectura* dosis insulina ferritina
        сахар* глюкоз* давлени* ад пульс* вес тромбоцит* лейкоцит* эритроцит* нагрузк* хгч уров* показател*
        результат* доз* инсулин* ферритин* титр*""",
        "血糖 血压 心率 脉搏 体重 体温 血小板 细胞 载量 定量 病毒 激素 蛋白 抗原 抗体 肌酐 尿酸 酶 孕酮 雌二醇 "
        "剂量 胰岛素 结果 数值 指标 范围 参考 计数 空腹 餐后 血值",
    )
)
_SENTENCE_END = re.compile(r"[!?。;]|\.\s")
_CUE_LINK = _compile(
    rf"(?:[^{_LETTER}\u4e00-\u9fff]|"
    + _words(
        """is was were are of at to from and then now today went rose fell up down been have has
        es era fue de en a y hoy luego был* с до и потом сегодня""",
        "[是为值有从到了和升降高低至] 分别 现在 今天",
    )
    + ")*+"
)

_UNIT = _words(
    """mg mcg [µμu]g ng pg kg g ml dl iu ui miu u units? mmol [µμnpu]mol meq mmhg bpm copies cells cfu kcal calories
    steps mm cm lbs? copias unidades c[eé]lulas мг мкг мл ме мме ед единиц* ммоль копи* кг тыс млн""",
    "% ℃ ° /(?:[uµμm]?l|mm|mc?l|мк?л) [x×*]\\s?10 毫克 微克 毫升 单位 拷贝 公斤 万 元",
)
_COUNTED = _words(
    """times? x hours? hrs? days? weeks? months? years? yrs? am pm tablets? pills? veces horas? d[ií]as? semanas? meses
    años? раза? час* дн* недел* месяц* лет год* таблет*""",
    "[次片粒天周岁年月日号点斤克个] 小时",
)
_DAY, _MONTH, _YEAR = "(?:[12][0-9]|3[01]|0?[1-9])", "(?:1[0-2]|0?[1-9])", "(?:19|20)[0-9]{2}"
_DATE = (
    rf"(?:{_YEAR}[-./ ]{_MONTH}[-./ ]{_DAY}|{_DAY}[-./]{_DAY}[-./](?:{_YEAR}|[0-9]{{2}})|{_DAY} {_DAY} {_YEAR}"
    rf"|{_YEAR}[-./]{_MONTH}|{_MONTH}[-./]{_YEAR}|{_YEAR}(?:0[1-9]|1[0-2])(?:0[1-9]|[12][0-9]|3[01]))"
)
_FACT = _compile(
    r"(?<![0-9])(?=[0-9])(?:"
    rf"(?<![0-9][-.]){_DATE}(?:-{{1,2}}{_DATE})?(?![-.]?[0-9])(?! [0-9]{{4}}(?![-./0-9]))"
    r"|[0-2]?[0-9]:[0-5][0-9](?::[0-5][0-9])?(?![0-9])"
    r"|[0-9]{1,3}(?:/[0-9]{1,3}(?![0-9]))++"
    r"|(?<![0-9]\.)(?:[0-9]{1,5}\.[0-9]{1,3}|0\.[0-9]++|[0-9]{1,2}\.[0-9]{4,6})(?!\.?[0-9])"
    r"|[0-9]{1,3}(?:(?:,[0-9]{3}){1,4}|,[0-9]{1,2})(?![0-9])(?![ -][0-9]{3})"
    rf"|(?:[1-9][0-9]{{0,2}}(?:[ .][0-9]{{3}}){{1,2}}|(?:[1-9][0-9]{{0,6}} ?- ?)?[1-9][0-9]{{0,9}})(?= ?{_UNIT})"
    rf"|(?<![0-9]-)(?:{_YEAR}|(?:[0-9]{{1,2}}-)?[0-9]{{1,2}})(?= ?{_COUNTED})"
    r")"
)
# The digits in the names of tests, variants and trials: B12, CA19-9, rs1801133, NCT04368728.
_NAME = _compile(
    r"(?<![a-z])(?:(?:rs|nct|n[mcgp]_|pmid:? ?|pmc|[cg]\.)[0-9]++|ca ?19-9|(?:b|d|t|cd|hba|ca)[0-9]{1,3}\b)"
)
_RUN = re.compile(
    r"(?:\+ ?|\((?=[0-9 -]{2,5}\))|\(\+(?=[0-9]{1,3}\)))?[0-9]++" r"(?:(?:[./]| ?- ?| {0,2}\(|\)[ -]?| {1,2})[0-9]++)*+"
)
_GROUP = re.compile("[0-9]+")
_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}(?:[ .][0-9]{3})+")
# Phone numbers that are written in groups as short as readings, and the country whose numbering plan confirms them.
_SHORT_GROUPS = (
    (
        re.compile(r"(?:34 )?(?:[6-9]\d\d(?:[ .-]\d{3}){2}|[6-9]\d\d(?:[ .-]\d\d){3}|9\d[ .-]\d{3}(?:[ .-]\d\d){2})"),
        "ES",
    ),
    (re.compile(r"(?:[78][ -])?[3489]\d\d[ -]\d{3}[ -]\d\d[ -]\d\d"), "RU"),
)


def mask_contacts(text: str) -> str:
    """Returns the text with each phone number, e-mail address, chat handle and record number replaced by `MASK`."""
    plain = text.translate(_PLAIN)
    spans: list[_Span] = []
    for find in (_addresses, _record_numbers, _international_numbers, _local_numbers):
        found = list(find(plain))
        plain = _replaced(plain, found, None)
        spans += found
    return _replaced(text, spans, MASK)


def _replaced(text: str, spans: list[_Span], mask: str | None) -> str:
    """Returns the text with each span replaced by the mask, or by blanks of the same length if there is none."""
    parts, reached = [], 0
    for start, end in sorted(spans):
        if end > reached:
            parts += [text[reached:start], mask or _BLANK * (end - max(start, reached))]
            reached = end
    return "".join([*parts, text[reached:]])


def _addresses(text: str) -> Iterator[_Span]:
    yield from (match.span() for match in _ADDRESS.finditer(text))
    yield from (match.span("id") for match in _HANDLE.finditer(text))


def _record_numbers(text: str) -> Iterator[_Span]:
    yield from (match.span() for match in _NATIONAL_ID.finditer(text))
    for match in _RECORD.finditer(text):
        start, end = match.span("id")
        # A date or a dose may follow the number with only a space between, or stand in its place.
        for fact in _FACT.finditer(text, start, end + CUE_REACH):
            if start < fact.start() < end and text[fact.start() - 1] == " ":
                end = fact.start() - 1
            elif fact.start() == start and fact.end() >= end and not (match["id"].isdigit() and end - start > 6):
                end = start
        number = text[start:end]
        if len("".join(_GROUP.findall(number))) >= 4 and not re.fullmatch(_YEAR, number):
            yield start, end


def _international_numbers(text: str) -> Iterator[_Span]:
    """Yields the valid numbers that have a country code. Its numbering plan says where each ends and a dose begins."""
    for run in _RUN.finditer(text):
        if run[0].startswith(("+", "(+")) and re.search("[0-9]{2}", run[0]):
            ends = [group.end() for group in _GROUP.finditer(run[0][: 2 * MOST_DIGITS])]
            facts = [fact.start() for fact in _FACT.finditer(text, run.start() + 1, run.end() + CUE_REACH)]
            # No country writes more than seven groups.
            valid = [end for end in ends[:7] if end > FEWEST_DIGITS and _is_valid(run[0][:end], None)]
            # Some countries' numbers vary in length.
            before_fact = [end for end in valid if run.start() + end + 1 in facts]
            if valid:
                yield run.start(), run.start() + (before_fact[0] if before_fact else valid[-1])


def _is_valid(number: str, region: str | None) -> bool:
    try:
        return phonenumbers.is_valid_number(phonenumbers.parse(number, region))
    except phonenumbers.NumberParseException:
        return False


def _local_numbers(text: str) -> Iterator[_Span]:
    if not _GROUP.search(text):
        return
    rest = _replaced(text, [match.span() for pattern in (_FACT, _NAME) for match in pattern.finditer(text)], None)
    for run in _RUN.finditer(rest):
        for start, end in _parts(run):
            if end - start >= FEWEST_DIGITS_AFTER_CUE and _is_phone(rest[start:end], _cue_before(text, start)):
                yield start, end


def _parts(run: re.Match[str]) -> Iterator[_Span]:
    """Yields the run in pieces, so that readings beside an unmistakable number are judged apart from it."""
    start = run.start()
    for match in re.finditer(r"(?<![^ ])(?:(?P<whole>[0-9]{10,})(?![^ ])|0[1-9][0-9]{1,3} [0-9]{3})", run[0]):
        at = run.start() + match.start()
        # Up to three digits before it are a country code.
        if at - start > 5 and (match["whole"] or run.end() - at > 10):
            yield start, at - 1
            start = at
        if match["whole"]:
            yield start, run.start() + match.end()
            start = run.start() + match.end() + 1
    if start < run.end():
        yield start, run.end()


def _cue_before(text: str, start: int) -> str:
    """Returns what the nearest telling word announces: "phone", "value", "nearby value" (further off) or ""."""
    before = text[max(0, start - CUE_REACH) : start]
    phone = max((match.end() for match in _PHONE_CUE.finditer(before)), default=-1)
    value = max((match.end() for match in _MEASURE_CUE.finditer(before)), default=-1)
    between = before[max(phone, value, 0) :]
    if phone > value:
        return "phone" if len(between) <= 12 and not _GROUP.search(between) else ""
    if value < 0 or _SENTENCE_END.search(between):
        return ""
    return "value" if _CUE_LINK.fullmatch(between) else "nearby value"


def _is_phone(number: str, cue: str) -> bool:
    groups = _GROUP.findall(number)
    digits = "".join(groups)
    if digits in EMERGENCY_NUMBERS or EMERGENCY_NUMBERS.issuperset(groups):
        return False
    if cue == "phone":
        return len(digits) >= FEWEST_DIGITS_AFTER_CUE
    longest = max(map(len, groups))
    if len(digits) < FEWEST_DIGITS or longest == 1:
        return False
    if _is_timetable(groups):
        return False
    if longest >= 10:
        return not (cue == "value" and digits.endswith("0000"))
    if number[0] in "+(" or (groups[0][0] == "0" and len(groups[0]) > 1):
        return True
    if cue == "value":
        return False
    if len(groups) == 1:
        return not cue and not digits.endswith("000")
    if longest <= 3:
        return _short_groups_are_phone(number, groups, cue)
    return not _are_amounts(groups, cue)


def _is_timetable(groups: list[str]) -> bool:
    """Returns whether the groups are hours of the day, as in "0800 1400 2000" or "08 14 20 22"."""
    return (
        len(groups) > 1
        and all(earlier < later for earlier, later in pairwise(groups))
        and any(
            all(re.fullmatch(f"(?:[01][0-9]|2[0-4]){minutes}", group) for group in groups)
            for minutes in ("", "(?:00|15|30|45)")
        )
    )


def _short_groups_are_phone(number: str, groups: list[str], cue: str) -> bool:
    if _THOUSANDS.fullmatch(number) and (len(groups[0]) < 3 or groups[-1] == "000") and len(groups) <= 3:
        return False
    if all(int(group) % 5 == 0 for group in groups):
        return False
    if any(shape.fullmatch(number) and _is_valid(number, region) for shape, region in _SHORT_GROUPS):
        return True
    if cue or len("".join(groups)) > MOST_DIGITS or "/" in number:
        return False
    if ")" in number or re.fullmatch(r"\d{3}-\d\d-\d\d|\d{3}-\d{3}-\d{3}[ -]\d\d", number):
        return True
    # Readings of one thing are alike in size, and nobody writes them with a leading zero.
    values = [int(group) for group in groups]
    return any(group[0] == "0" and len(group) > 1 for group in groups) or max(values) > max(400, 5 * min(values))


def _are_amounts(groups: list[str], cue: str) -> bool:
    """Returns whether groups with a long one among them are years, round amounts or values from a lab."""
    if any(group[0] == "0" and len(group) > 1 for group in groups):
        return False
    if all(re.fullmatch(_YEAR, group) for group in groups):
        return True
    if all(int(group) % 50 == 0 or len(group) <= 2 for group in groups):
        return True
    return bool(cue) and len({len(group) for group in groups}) == 1
