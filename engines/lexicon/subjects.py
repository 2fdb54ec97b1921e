"""Names what questions are about in the lexicon's terms, so that a subject never holds a patient's own words."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from engines.arrays import Matrix
from engines.lexicon.finder import fold
from engines.lexicon.lexicon import Lexicon, TermKind

# The mean cosine distance up to which two groups of questions are joined, chosen for the default encoder.
CLUSTER_DISTANCE = 0.35
MOST_TERMS = 3
# Most telling first. Hints, such as "back", are everyday words and never a subject.
KINDS: tuple[TermKind, ...] = ("conditions", "drugs", "symptoms", "treatments", "lay", "tests", "body_parts")

VAGUE = """
pain, ache, swelling, infection, inflammation, lump, bleeding, medicine, medication, prescription, dosage, side effects,
over the counter, surgery, operation, blood test, test results, lab results, checkup, feeling unwell, hormone,
疼痛, 炎症, 感染, 手术, 术后, 用药, 剂量, 处方, 副作用, 中药, 中医, 体检, 体检报告, 化验单, 检查报告, 检查结果,
彩超, 抽血, medicamento, medicación, fármaco, dosis, efectos secundarios, receta médica, cirugía, análisis de sangre,
analítica, chequeo, me siento mal, лекарство, препарат, дозировка, побочные эффекты, после операции, анализ крови,
результаты анализов, обследование, гормоны
"""
# The lexicon's files list terms without linking them. Each group here is reported as its first term. Model-written.
SYNONYMS = """
diabetes, diabetic, 糖尿病, diabético, диабет, сахарный диабет, диабетик;
type 1 diabetes, t1d, diabetes tipo 1, диабет 1 типа; type 2 diabetes, t2d, diabetes tipo 2, диабет 2 типа;
prediabetes, prediabetic; gestational diabetes, 妊娠糖尿病; ketoacidosis, dka;
hypoglycemia, low blood sugar, hypos, 低血糖, hipoglucemia, гипогликемия;
hyperglycemia, high blood sugar, sugar is high, sugars are high, 高血糖, 血糖高; hba1c, a1c, 糖化;
blood sugar, blood glucose, glucose, sugar level, 血糖, glucemia, глюкоза; insulin, 胰岛素, инсулин;
insulin pump, 胰岛素泵; metformin, 二甲双胍, метформин;
hypothyroidism, hypothyroid, underactive thyroid, 甲减, 甲低, hipotiroidismo, гипотиреоз;
hyperthyroidism, hyperthyroid, overactive thyroid, 甲亢, hipertiroidismo, гипертиреоз;
thyroid, 甲状腺, tiroides, щитовидка, щитовидная железа; thyroid nodule, 甲状腺结节; goiter, goitre, 甲状腺肿;
osteoporosis, 骨质疏松; levothyroxine, synthroid, thyroxine, 优甲乐, 左甲状腺素, levotiroxina, eutirox, эутирокс;
semaglutide, ozempic, 司美格鲁肽; paracetamol, acetaminophen, tylenol, 对乙酰氨基酚, 扑热息痛, парацетамол;
ibuprofen, advil, motrin, 布洛芬, 芬必得, ибупрофен, нурофен; aspirin, 阿司匹林;
painkiller, pain killer, 止痛药, 止疼药; antibiotic, antibiotics, 抗生素, антибиотик;
flu, influenza, 流感, gripe, грипп; common cold, 感冒, resfriado, простуда, орви;
fever, feverish, high temperature, 发烧, 发热, fiebre, высокая температура;
cough, coughing, 咳嗽, tos, toser, toso, tose, tosiendo, кашель;
fatigue, tiredness, exhaustion, always tired, tired all the time, no energy, 乏力, 疲劳, 疲倦, cansancio, усталость;
high blood pressure, hypertension, 高血压, 血压高, hipertensión, presión alta, tensión alta, гипертония,
высокое давление;
low blood pressure, hypotension, 低血压; blood pressure, 血压;
heart attack, myocardial infarction, 心梗, 心肌梗死, infarto, инфаркт; atrial fibrillation, afib, 房颤;
heart failure, 心衰; palpitations, 心悸, 心慌; chest pain, 胸痛; ecg, ekg, 心电图; asthma, 哮喘, asma, астма;
pneumonia, 肺炎, neumonía, пневмония; bronchitis, 支气管炎;
shortness of breath, short of breath, breathless, 气短, 呼吸困难; tuberculosis, 结核;
acid reflux, reflux, gerd, heartburn, 反酸, 烧心, reflujo, acidez, изжога;
diarrhea, 腹泻, 拉肚子, diarrea, понос, диарея; constipation, constipated, 便秘, estreñimiento, estrenimiento, запор;
nausea, nauseous, nauseated, 恶心, тошнота, тошнит; vomiting, vomit, throwing up, 呕吐, рвота;
hemorrhoids, piles, 痔疮; gastritis, 胃炎;
abdominal pain, belly pain, tummy ache, stomach pain, stomach ache, 腹痛, 肚子疼, 肚子痛, 胃痛, 胃疼;
ibs, irritable bowel, irritable bowel syndrome; gallstones, 胆结石; kidney stones, 肾结石; hepatitis b, hep b, 乙肝;
uti, urinary tract infection, urine infection, 尿路感染; erectile dysfunction, impotence, 阳痿;
premature ejaculation, 早泄; prostatitis, 前列腺炎;
headache, head ache, head pain, 头痛, 头疼, dolor de cabeza, me duele la cabeza, головная боль, болит голова,
голова болит;
migraine, 偏头痛, migraña, мигрень; dizziness, dizzy, 头晕, mareo, головокружение; epilepsy, epileptic, 癫痫;
stroke, 中风, ictus, инсульт; depression, depressed, 抑郁症, 抑郁, depresión, депрессия;
anxiety, anxious, 焦虑症, 焦虑, ansiedad, тревога; insomnia, can't sleep, 失眠, 睡不着, insomnio, бессонница;
acne, pimples, 痤疮, 痘痘, 青春痘; eczema, 湿疹, eccema, экзема; psoriasis, 银屑病, 牛皮癣; hives, urticaria, 荨麻疹;
itching, itchy, itch, 瘙痒; rash, 皮疹, sarpullido, сыпь; hair loss, 脱发, 掉头发;
allergy, allergic, 过敏, alergia, аллергия; arthritis, 关节炎, artritis, артрит;
gout, 痛风, ataque de gota, tengo gota, tiene gota, la gota, подагра;
back pain, backache, dolor de espalda, боль в спине;
toothache, tooth ache, tooth pain, 牙痛, 牙疼, dolor de muelas, зубная боль, болит зуб;
wisdom tooth, wisdom teeth, 智齿; tooth, teeth, 牙齿;
sore throat, throat pain, 咽痛, 嗓子疼, 喉咙痛, dolor de garganta, боль в горле; tinnitus, 耳鸣;
earache, ear ache, ear pain; sinusitis, sinus infection, 鼻窦炎;
pregnancy, pregnant, 怀孕, 妊娠, embarazo, беременность; miscarriage, 流产;
menstruation, menstrual, 月经, 例假, 大姨妈, menstruación, la regla, mi regla, месячные, менструация;
birth control, contraception, 避孕; menopause, 更年期; pcos, polycystic ovary syndrome, 多囊卵巢; cancer, 癌症, рак;
breast cancer, 乳腺癌, cáncer de mama, рак груди, рак молочной железы; lung cancer, 肺癌;
chemotherapy, chemo, 化疗, quimioterapia, quimio, химиотерапия, химия;
radiotherapy, radiation therapy, 放疗, radioterapia, лучевая терапия; anemia, anemic, 贫血, анемия; leukemia, 白血病;
std, sti, 性病; vaccine, vaccination, vacuna, прививка; mri, 核磁, 磁共振; x-ray, xray; riñón, rinon; отит, отита;
ринит, ринита; локоть, локте; ногти, ноготь; шов, швы; ухо, уши
"""


@dataclass(frozen=True)
class Subject:
    terms: tuple[str, ...]
    count: int
    """How many questions are about it."""


@dataclass(frozen=True)
class _RankedTerm:
    term: str
    rank: int


def subjects_of(lexicon: Lexicon, text: str) -> list[str]:
    """Returns the lexicon's terms that a question is about, most telling first and with synonyms as one term."""
    counts = Counter(_terms_in(lexicon, text))
    return [found.term for found in sorted(counts, key=lambda found: (found.rank, -counts[found]))]


def recurring_subjects(
    lexicon: Lexicon, texts: Sequence[str], vectors: Matrix, askers: Sequence[str], fewest_askers: int = 3
) -> list[Subject]:
    """Returns the subjects that at least `fewest_askers` people asked about, largest first.

    Questions are clustered by their unit vectors, and clusters that get the same name are one subject.
    Time and memory grow with the square of the number of questions.
    """
    if not len(texts) == len(vectors) == len(askers):
        raise ValueError("each question needs one text, one vector and one asker")
    counts: Counter[tuple[_RankedTerm, ...]] = Counter()
    for cluster in _clusters(vectors):
        if len({askers[row] for row in cluster}) >= fewest_askers:
            questions = [(askers[row], set(_terms_in(lexicon, texts[row]))) for row in cluster]
            if name := _shared_terms(questions, fewest_askers):
                counts[name] += len(cluster)
    subjects = [Subject(tuple(found.term for found in name), count) for name, count in counts.items()]
    return sorted(subjects, key=lambda subject: (-subject.count, subject.terms))


def _clusters(vectors: Matrix) -> list[list[int]]:
    if len(vectors) < 2:
        return [[row] for row in range(len(vectors))]
    distances = np.clip(1 - np.nan_to_num(squareform(vectors @ vectors.T, checks=False)), 0, 2)
    clusters = defaultdict(list)
    for row, label in enumerate(fcluster(linkage(distances, "average"), CLUSTER_DISTANCE, "distance")):
        clusters[label].append(row)
    return list(clusters.values())


def _shared_terms(questions: list[tuple[str, set[_RankedTerm]]], fewest_askers: int) -> tuple[_RankedTerm, ...]:
    """Returns the terms in more than half of the questions. One person who repeats a term cannot make it a name."""
    askers_by_term = defaultdict(list)
    for asker, terms in questions:
        for found in terms:
            askers_by_term[found].append(asker)
    shared = [
        found
        for found, askers in askers_by_term.items()
        if 2 * len(askers) > len(questions) and len(set(askers)) >= fewest_askers
    ]
    return tuple(sorted(shared, key=lambda found: (found.rank, found.term))[:MOST_TERMS])


def _terms_in(lexicon: Lexicon, text: str) -> list[_RankedTerm]:
    index = _index(lexicon)
    return [index[key] for key in lexicon.finder.find(text) if key in index]


@lru_cache(2)
def _index(lexicon: Lexicon) -> dict[str, _RankedTerm]:
    """Returns the canonical term for each of the finder's keys."""
    vague = {fold(term.strip()) for term in VAGUE.split(",")}
    listed = [(KINDS.index(kind), term) for entry in lexicon.entries for kind, term in entry.terms() if kind in KINDS]
    index: dict[str, _RankedTerm] = {}
    for rank, term in sorted(listed, key=lambda pair: pair[0]):
        key = lexicon.finder.keys[term]
        index.setdefault(key, _RankedTerm(term, len(KINDS) if key in vague else rank))
    for group in SYNONYMS.split(";"):
        keys = [key for term in group.split(",") if (key := fold(term.strip())) in index]
        for key in keys:
            index[key] = index[keys[0]]
    return index
