import json

import pytest

from scrape_assets.core.errors import InputError
from scrape_assets.pipeline.listings.files.reader import open_listings

WITHOUT_REGION = [
    ("cp1252", "ES", ["Señor Frío", "Smørrebrød", "Crème brûlée", "Joe’s – £5"]),
    ("cp1252", "DE", ["OTTO Möbel", "BMW Müller"]),
    ("mac-roman", "DE", ["Bäckerei Müller", "Gärtnerei Schröder"]),
    ("cp850", "DE", ["Bäckerei Müller", "Gärtnerei Schröder"]),
    ("cp1251", "RU", ["Пекарня Москва", "Стоматология Улыбка"]),
    ("cp1253", "GR", ["Ταβέρνα Ακρόπολη", "Οδοντιατρείο Αθήνας"]),
    ("cp932", "JP", ["さくら歯科クリニック", "東京のパン屋さん", "すし処やまだ"]),
    ("cp950", "TW", ["陽光牙醫診所", "幸福麵包店", "王記餐廳"]),
    ("cp1250", "CZ", ["Pekařství U Říhů", "Květinářství Růže", "Zubní ordinace Plzeň"]),
    ("cp1250", "PL", ["Piekarnia Łódź", "Żabka"]),
    ("cp1254", "TR", ["Gümüşdere Çiçekçisi", "Şirinköy"]),
    ("cp1257", "LV", ["Maiznīca Bērziņš"]),
    ("cp1252", "NO", ["Tromsø"]),
]
ONLY_WITH_REGION = [
    ("cp1252", "US", ["Café"]),
    ("cp1250", "CZ", ["Plzeň"]),
]


def saved(names, encoding):
    return "\n".join(["name", *names]).encode(encoding)


@pytest.mark.parametrize(("encoding", "region", "names"), WITHOUT_REGION + ONLY_WITH_REGION)
def test_a_code_page_of_the_region_is_read(read, encoding, region, names):
    assert read.values("name", saved(names, encoding), region=region) == names


@pytest.mark.parametrize(("encoding", "_region", "names"), WITHOUT_REGION)
def test_a_clear_code_page_needs_no_region(read, encoding, _region, names):
    assert read.values("name", saved(names, encoding)) == names


def test_a_doubtful_code_page_is_refused_until_the_region_is_given(read):
    content = saved(["Optika Kučera"], "cp1250")
    with pytest.raises(InputError, match="cp1250 or cp1252; set --region or --encoding"):
        read.values("name", content)
    assert read.values("name", content, region="CZ") == ["Optika Kučera"]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16", "utf-16-be"])
def test_the_first_accent_may_come_late(read, encoding):
    records = [{"name": f"Shop {number}", "note": "x" * 3000} for number in range(100)]
    records.append({"name": "Bäckerei Müller"})
    table = "name,note\n" + "".join(",".join(record.values()) + "\n" for record in records)
    for text in (table, json.dumps(records, ensure_ascii=False)):
        assert read.values("name", text.encode(encoding))[-1] == "Bäckerei Müller"


@pytest.mark.parametrize(
    ("encoding", "options", "shown", "is_a_guess"),
    [
        ("cp1252", {}, "(CSV, cp1252)", True),
        ("cp1252", {"encoding": "cp1250"}, "(CSV, cp1250)", False),
        ("utf-16", {}, "(CSV, utf-16)", False),
        ("utf-8-sig", {}, "(CSV)", False),
    ],
)
def test_a_run_says_which_code_page_it_took(read, encoding, options, shown, is_a_guess):
    with open_listings(read.source(saved(["Café Müller"], encoding), **options)) as file:
        lines = "\n".join(file.describe())
    assert shown in lines
    assert ("--region or --encoding settles it" in lines) == is_a_guess


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        pytest.param(
            saved(["Bäcker", "Müller", ""], "utf-8") + b"Caf\xe9 Nero\n",
            {},
            r'line 4: is not in the encoding utf-8 (at "Caf\xe9 Nero")',
            id="row-pasted-into-utf-8",
        ),
        pytest.param(
            b"\xef\xbb\xbf" + saved(["Bäcker Müller"], "cp1252"),
            {},
            "line 2: is not in the encoding utf-8",
            id="wrong-mark",
        ),
        pytest.param(
            b'[\n{"name": "\xef\xbf\xbd \xc3\xa4\xc3\xa4\xc3\xa4"},\n{"name": "\xe9"}]',
            {},
            "line 3: is not in the encoding utf-8",
            id="json",
        ),
        pytest.param(
            b"name\n" + b"Acme\n" * 5000 + b"\x81\n",
            {"encoding": "cp1252"},
            "line 5002: is not in the encoding cp1252",
            id="undefined-byte",
        ),
        pytest.param(
            b"name\nAcme\n", {"encoding": "utf-16"}, "not in the encoding utf-16", id="wrong-option"
        ),
    ],
)
def test_a_byte_that_does_not_decode_is_refused_with_its_line(read, content, options, cause):
    assert cause in read.refusal(content, **options)
