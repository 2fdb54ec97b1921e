"""One-row rosters in many languages and encodings. The names are invented, and were written by a model."""

from collections.abc import Iterator

UNICODE = ("utf-8", "utf-8-sig", "utf-16")
# By language: its older encodings, names, and a profile.
LANGUAGES = {
    "simplified Chinese": (
        ("gb18030", "utf-16-le", "utf-16-be"),
        ("王医生", "李娜", "张伟", "陈晓明", "熊猫医生", "刘护士"),
        "内分泌科主任，擅长糖尿病和甲状腺疾病的治疗",
    ),
    "traditional Chinese": (
        ("big5", "gbk"),
        ("王醫師", "陳怡君", "林志豪", "黃淑芬", "張護理師", "許家瑋"),
        "內分泌科主任，專長是糖尿病與甲狀腺疾病的治療",
    ),
    "Japanese": (
        ("shift_jis", "euc_jp"),
        ("山田太郎", "佐藤花子", "鈴木さくら", "高橋健", "田中先生", "伊藤ゆき"),
        "糖尿病の専門医です。食事の相談もできます",
    ),
    "Korean": (
        ("euc_kr",),
        ("김민준", "이서연", "박지훈", "최수빈", "정하늘", "강 선생님"),
        "당뇨병 전문의입니다. 식단 상담도 합니다",
    ),
    "Russian": (
        ("cp1251", "koi8_r", "cp866"),
        ("Иван Петров", "Ольга", "Анна Смирнова", "Доктор Соколов", "Юлия Ким", "Пётр Волков"),
        "Врач-эндокринолог, лечу диабет и болезни щитовидной железы",
    ),
    "Spanish": (
        ("cp1252", "mac_roman", "cp850"),
        ("José García", "María Muñoz", "Begoña", "Andrés Pérez", "Ángel Ruiz", "Lucía"),
        "Médica de atención primaria, con diez años en nutrición",
    ),
    "French and German": (
        ("cp1252", "mac_roman"),
        ("Émilie O’Owl", "François", "Hélène Côté", "Jürgen Müller", "Zoë", "Björn Weiß"),
        "Infirmière spécialisée, diplômée à Genève",
    ),
    "English": (
        ("cp1252", "mac_roman"),
        ("Dr O’Brien", "Renée Smith", "Chloë", "Sam – nurse", "“Badger”", "Siân"),
        "I’ve had type 1 since 2009 – happy to help",
    ),
    "Polish and Czech": (
        ("cp1250", "iso8859_2"),
        ("Łukasz Wójcik", "Małgorzata", "Jiří Dvořák", "Paweł Zając", "Šárka", "Agnieszka Dąbrowska"),
        "Pielęgniarka, pomagam osobom z cukrzycą od pięciu lat",
    ),
    "Turkish": (
        ("cp1254",),
        ("Ayşe Yılmaz", "Çağla", "Doğan Şahin", "İbrahim", "Gül Öztürk", "Barış"),
        "Diyabet hemşiresiyim, beslenme konusunda yardımcı olurum",
    ),
    "Greek": (
        ("cp1253",),
        ("Μαρία", "Γιώργος Παππάς", "Ελένη", "Νίκος", "Δήμητρα Οικονόμου", "Κώστας"),
        "Είμαι νοσηλεύτρια και βοηθώ άτομα με διαβήτη",
    ),
    "Arabic": (
        ("cp1256",),
        ("محمد", "فاطمة الزهراء", "أحمد علي", "ليلى", "خالد حسن", "سارة"),
        "طبيب متخصص في مرض السكري والغدد",
    ),
}


_PLAIN_NAMES = ("Ann", "Tom", "Sarah", "Peter", "Lucy", "John", "Emma", "Mark")
PLAIN_ROWS = "".join(f"p{row},peer,{name} Smith\r\n" for row, name in enumerate(_PLAIN_NAMES))


def rosters() -> Iterator[tuple[str, str]]:
    """Yields each roster's text with an encoding to save it in: with a name alone, and with a profile too."""
    for encodings, names, profile in LANGUAGES.values():
        for encoding in (*UNICODE, *encodings):
            for name in names:
                yield f"id,role,name\r\nd1,doctor,{name}\r\n", encoding
                yield f'id,role,name,profile\r\nd1,doctor,{name},"{profile}"\r\n', encoding
