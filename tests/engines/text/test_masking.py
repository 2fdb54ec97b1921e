"""Every example here is model-written, and none is a real person's."""

import time

import phonenumbers
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engines.text.masking import MASK, mask_contacts


def cases(table):
    return [case.strip() for line in table.strip().splitlines() for case in line.split(" | ")]


CONTACTS = cases("""
555 0100 | 555-0100 | 5550100 | 555.0100 | 555 1234 | (415) 555-2671 | 415-555-2671 | 415.555.2671 | 1-800-555-0199
+1 415 555 2671 | +14155552671 | 07700 900123 | 07700900123 | 020 7946 0958 | +44 (0)20 7946 0958 | 0044 7700 900123
+44 7700 900123 | 13812345678 | 138 1234 5678 | 138-1234-5678 | +86 138 1234 5678 | 010-62345678 | 62345678
１３８１２３４５６７８ | ＋８６　１３８　１２３４　５６７８ | ５５５－０１００ | 612 345 678 | 612 34 56 78 | 612345678
91 123 45 67 | 612.345.678 | +34 612 345 678 | 55 1234 5678 | +52 1 55 1234 5678 | 8 916 123 45 67 | 89161234567
8 (916) 123-45-67 | 8-916-123-45-67 | +7(916)1234567 | 123-45-67 | 06 12 34 56 78 | 06.12.34.56.78 | 030/1234567
98765 43210 | 9123 4567 | (11) 91234-5678 | 0412 345 678 | ٠٥٠١٢٣٤٥٦٧ | 415–555–2671 | 943 476 5919 | 123-45-6789
112-233-445 95 | 11010519491231002X | 110105194912310021 | 12345678Z | X1234567L | QQ 12 34 56 C | 1234 5678 9012 3456
ana@example.com | ana.lopez+bot@mail.example.co.uk | 12345678@qq.com | иван@пример.рф | ａｎａ＠ｅｘａｍｐｌｅ．ｃｏｍ
ana(at)example.org | ana at gmail dot com | ana @ gmail.com | @ana_lopez | t.me/ana_lopez | https://t.me/+AbC123
wa.me/447700900123 | https://chat.whatsapp.com/AbC123 | tg://resolve?domain=ana_lopez | ana_lopez.t.me
""")
FACTS = cases("""
1000 mg 1-0-1 | 2024-03-25 | 25/03/2024 | 120/80 135/85 | glucose 110 145 180 210 | platelets 250000 | hCG 125000
viral load 1,200,000 | 50000 IU | HbA1c 48 | 白细胞 12.5 | call 999 | 请拨打120 | call 999 112 | звоните 103 112
call 116 123 | llame al 112 | 25.03.2024 | 03-25-2024 | 25 03 2024 | 20240325 | 2024.03.25-2024.04.01 | 2019-2023
2024-03-25 14:30 | 2024-03-25 120/80 72 | 2024年3月25日 | 08:00-20:00 | 0800 1400 2000 | 8.30-12.30 | 2019 2020 2021
110 145 180 210 | 98 110 105 99 | 110-145-180 | 120 80 72 | 5.6 7.8 10.2 6.1 | 5,6 7,8 10,2 6,1 | 36.6 37.2 38.5 39.1
10-10-10-20 | 1-1-1-1 | 40 30 20 10 5 | 500-1000 mg | 500-1000 | 1000-2000 | 150000-450000 | 1200000 IU | 2400000
1 200 000 | 1.200.000 | 250 000 | viral load 1234567 | viral load went from 2345678 to 1234567 | 1234567 copies/ml
hCG 250 610 1450 | hCG 1234 2567 5890 | platelets 145000 132000 98000 | RBC 4520000 | B12 1234 | CA19-9 1234
plaquetas 250.000 | carga viral 1.234.567 | glucosa 110 145 180 | hematíes 4523000 | 1 200 000 UI | tensión 130/85
сахар 5,6 7,8 9,1 | тромбоциты 250 000 | вирусная нагрузка 1 234 567 | ХГЧ 1234 2567 | давление 120 80 130 90
血糖 110 145 180 210 | 病毒载量1234567 | 乙肝DNA 3.45E+07 | 血小板１２５０００ | 青霉素1600000单位 | 4.5x10^9/L
rs1801133 | NCT04368728 | NM_000546.6 | 10 units @bedtime | 5mg@night | 2 tablets @ 8pm | -2.50 -1.75 180 | 0.0000125
NHS 111 | NHS 2024 guidance | ID 2024-03-25 | in hospital 2019-2020 | patient 45 years | white cell 12500
the doctor will call 25/03/2024 | phone at 14:30 | ICD-10 E11.9 | 12.3456 | 1 2 3 4 5 6 7 8 | 72 75 71 80 77 69 74 78 81
""")
SENTENCES = ["{}", "Hello, {} thanks", "你好，{}谢谢", "Hola ({}), gracias", "Здравствуйте: {}."]
MARKED = cases("""
NHS number «943 476 5919» | MRN: «A12345» | my MRN is «0045-221» | patient ID «P-20391» | hospital no. «RX123456»
insurance number «XYZ123456789» | policy # «88-1234-A» | passport «C01X00T47» | 病历号«20391» | 住院号：«ZY00123»
身份证号是«11010519491231002X»，血糖7.8 | 门诊号«20240325» | número de historia «48213» | DNI «12.345.678-Z»
nº de historia clínica: «48213/21» | póliza «AB-99812» | СНИЛС «112-233-445 95» | полис ОМС «1234 5678 9012 3456»
паспорт «4509 № 123456» | номер карты «48213» | история болезни № «1234/24» | 微信«ana_1990» | QQ «123456»
MRN «48213» 25/03/2024 | MRN «48213» 500 mg | NHS number «943 476 5919» 120/80 | тел. «12-34-56» | phone «22 12 34 56»
call «555 0100» 2 times | «555 0100» 120/80 | «+34 612 345 678» 500 mg | «+44 7400 123456» 2024-03-25
glucose 110 145 180 «07700 900123» | 血糖 110 145 «13812345678» | «13812345678» 110 145 180 | «13812345678»周医生
my sugar is high, call «612 345 678» | sugar is bad «555 0100» | «555 0100» or «555 0101» | «555 0100»,«555 0101»
«13812345678/13912345678» | platelets 250000, phone «5550100» | tel«5550100» | 血糖高，电话«62345678»
call «555-2000» | write to «ana@example.com». | 邮箱«ana@example.com»谢谢 | «8 916 123 45 67» г. Москва
""")


@pytest.mark.parametrize("contact", CONTACTS)
def test_masks_a_contact_in_any_language(contact):
    for sentence in SENTENCES:
        assert mask_contacts(sentence.format(contact)) == sentence.format(MASK)


@pytest.mark.parametrize("fact", FACTS)
def test_keeps_a_medical_fact_in_any_language(fact):
    for sentence in SENTENCES:
        assert mask_contacts(sentence.format(fact)) == sentence.format(fact)


@pytest.mark.parametrize("marked", MARKED)
def test_masks_only_the_marked_part(marked):
    parts = marked.replace("»", "«").split("«")
    assert mask_contacts("".join(parts)) == MASK.join(parts[::2])


@pytest.mark.parametrize("style", ["E164", "INTERNATIONAL", "NATIONAL"])
def test_masks_every_countrys_example_number(style):
    sentence = "phone {}" if style == "NATIONAL" else "{}"
    examples = filter(None, map(phonenumbers.example_number, sorted(phonenumbers.SUPPORTED_REGIONS)))
    numbers = [phonenumbers.format_number(each, getattr(phonenumbers.PhoneNumberFormat, style)) for each in examples]
    missed = [number for number in numbers if mask_contacts(sentence.format(number)) != sentence.format(MASK)]
    # Four digits are too few, and New Caledonia's example is also a date.
    assert [number for number in missed if len(number) > 4 and number != "20.12.34"] == []


facts = st.one_of(
    st.builds("{:%Y-%m-%d}".format, st.dates().filter(lambda day: day.year > 1900).map(lambda day: day.replace(2024))),
    st.builds("{} {}".format, st.integers(1, 5_000_000), st.sampled_from(["mg", "IU", "МЕ", "单位"])),
    st.builds("{}/{}".format, st.integers(70, 250), st.integers(40, 140)),
    st.builds("viral load {}".format, st.integers(0, 999_999_999)),
    st.lists(st.integers(30, 600), min_size=1, max_size=12).map(lambda row: "glucose " + " ".join(map(str, row))),
)


@given(facts, st.sampled_from(CONTACTS), facts)
def test_a_contact_between_facts_is_all_that_goes(before, contact, after):
    assert mask_contacts(f"{before}. Me: {contact}, {after}") == f"{before}. Me: {MASK}, {after}"


@given(st.text("0123456789 +-.,/()@:a号\n\0９", max_size=60))
def test_only_ever_removes_text(text):
    rest = iter(text)
    assert all(character in rest for character in mask_contacts(text).replace(MASK, ""))


HOSTILE = ["1", "1 ", "1-", "1.", "1,", "1/", "a", "a.", "a@", "@", "(", "+1 ", "+1 2 3 4 5 6 7 8 9,", "MRN ", "id1"]
HOSTILE += ["id 1-", "t.me/", "wx", "5550100,", "612 345 678,", "血糖1234567", "1234567890 ", "012 345 ", " ", "111,"]


@pytest.mark.parametrize("piece", HOSTILE)
def test_hostile_text_is_quick(piece):
    started = time.process_time()
    mask_contacts(piece * (12_000 // len(piece)))
    assert time.process_time() - started < 1
