import csv
import io
import random
import sqlite3
from contextlib import closing

import pytest
from support.blog import enrol_articles

CLEAN = "date,slug,views,scroll_depth,dwell_seconds\n2025-03-14,cloud-bill,1200,0.75,90.5\n"


@pytest.fixture(autouse=True)
def articles(user):
    enrol_articles(user)


def load(user, content, *flags, code=0):
    return user.cm("usage-count", "--import", user.write("views.csv", content), *flags, code=code)


def use(user, *flags):
    return user.rows("usage-count", "cloud-bill", *flags)[0]


def figures(user, *flags):
    row = use(user, *flags)
    return row["views"], row["scroll_depth"], row["dwell_seconds"]


SAVED = {
    "clean": CLEAN,
    "German": "Bericht März;;;;\r\n;;;;\r\nDatum;Seite;Aufrufe;Scrolltiefe;Verweildauer\r\n"
    "14.03.2025;/cloud-bill/;1.200;0,75;90,5\r\nSumme;;1.200;;\r\n",
    "American": "\ufeff# Pages\n\nPage path,Date,Views,Scroll %,Avg. time on page\n"
    'https://example.com/en/cloud-bill.html?ref=x,3/14/25,"1,200",75%,1m 30.5s\n',
    "French": "sep=;\ndate;page;vues;scroll;dwell\n14/03/2025;cloud-bill;1\u202f200;75 %;00:01:30,5\n",
    "Japanese": "日付\tページ\t表示回数\tスクロール率\t滞在時間\n"
    "2025年3月14日\tcloud-bill\t１２００\t75\t1分30.5秒\n".encode("utf-16"),
    "milliseconds": CLEAN.replace("dwell_seconds", "dwell_ms").replace("90.5", "90500"),
    "translations": CLEAN.replace("cloud-bill,1200,0.75", "en/cloud-bill,900,0.8")
    + "2025-03-14,ja/cloud-bill,300,0.6,90.5",
}


@pytest.mark.parametrize("form", SAVED)
def test_csv_as_spreadsheets_save_it(user, form):
    load(user, SAVED[form])
    assert figures(user, "--since", "2025-03-14", "--until", "2025-03-14") == (1200, 0.75, 90.5)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("03/04/2025,cloud-bill,5,0.5,9", "--dates dmy"),
        ("2025-02-30,cloud-bill,5,0.5,9", "is not a date"),
        ("2025-03-15,cloud-bill,many,0.5,9", '"many" is not a number'),
        ("2025-03-15,cloud-bill,-5,0.5,9", "0 or more"),
        ("2025-03-15,cloud-bill,5,0,5,9", "needs quotes"),
        ("2025-03-15,cloud-bill,5,140%,9", "more than the whole page"),
        ("2025-03-15,cloud-bill,5,1.4,9", "more than the whole page"),
        ('2025-03-15,"cloud-bill,5,0.5,9', "never closed"),
    ],
)
def test_a_doubtful_row_is_refused_with_its_line_and_nothing_is_imported(user, row, cause):
    error = load(user, CLEAN + row, code=2).stderr
    assert "views.csv, line 3" in error and cause in error
    assert use(user)["views"] == 0


def test_a_file_whose_pages_are_all_empty_is_refused(user):
    assert "no row names a page" in load(user, CLEAN.replace("cloud-bill", ""), code=2).stderr


def test_flags_settle_what_the_file_leaves_open(user):
    content = "when;what;eyeballs;dwell\n03/04/2025;cloud-bill;7;1,500\n"
    assert "--column" in load(user, content, code=2).stderr
    flags = ["--column", "page=what", "--column", "views=eyeballs", "--column", "date=when", "--dates", "dmy"]
    assert "--decimal" in load(user, content, *flags, code=2).stderr
    load(user, content, *flags, "--decimal", "comma")
    assert figures(user, "--since", "2025-04-03") == (7, None, 1.5)


def test_any_table_survives_any_separator_and_quoting(user):
    chance = random.Random(7)
    for day in range(10, 22):
        separator, mark = chance.choice(",;\t|"), chance.choice(".,")
        views, scroll, dwell = chance.randrange(1, 10**6), chance.randrange(100) / 100, chance.randrange(9000) / 10
        cells = {
            "slug": "cloud-bill",
            "date": f"2025-01-{day}",
            "views": f"{views:,}".replace(",", "," if mark == "." else "."),
            "scroll": str(scroll).replace(".", mark),
            "dwell": str(dwell).replace(".", mark),
            "remark": "".join(chance.choices('a,;"\n\t|é ', k=8)),
        }
        text = io.StringIO()
        quoting = chance.choice([csv.QUOTE_ALL, csv.QUOTE_MINIMAL])
        writer = csv.DictWriter(text, chance.sample(list(cells), len(cells)), delimiter=separator, quoting=quoting)
        writer.writeheader()
        writer.writerow(cells)
        load(user, text.getvalue())
        assert figures(user, "--since", cells["date"]) == (views, scroll, dwell), text.getvalue()


def test_an_sqlite_table_with_one_row_a_view(user):
    with closing(sqlite3.connect(user.project / "site.db")) as db, db:
        db.execute('CREATE TABLE "page ""views" (id INTEGER, path TEXT, scroll_depth REAL, dwell_seconds REAL)')
        db.executemany('INSERT INTO "page ""views" VALUES (?, "/cloud-bill", ?, ?)', [(1, 0.5, 30), (2, 1, 100)])
    user.cm("usage-count", "--import", "site.db")
    assert figures(user) == (2, 0.75, 65)


@pytest.mark.parametrize(("row", "points"), [("100,0.7,60", (2, 1)), ("99,0.69,60", (1, 0)), ("29,0.7,59", (0, 0))])
def test_views_and_depth_earn_points_in_every_translation_and_only_once(user, row, points):
    user.cm("dream")
    assert user.rows("entry", "note:ja/cloud-bill")[0]["importance"]["score"] == 8
    for _ in range(2):
        load(user, f"slug,views,scroll,dwell\nen/cloud-bill,{row}\n")
    assert (use(user)["usage_points"], use(user)["depth_points"]) == points
    assert user.rows("entry", "note:ja/cloud-bill")[0]["importance"]["score"] == min(8 + sum(points), 10)
    user.cm("search", "PgBouncer")
    user.cm("consolidate")
    assert user.rows("entry", "note:ja/cloud-bill")[0]["importance"]["score"] >= min(8 + sum(points), 10)


def test_a_period_leaves_out_other_days(user):
    load(user, CLEAN + "2025-04-01,cloud-bill,5,0.5,9\n")
    assert [use(user, *flags)["views"] for flags in ([], ["--since", "2025-03-15"], ["--since", "7d"])] == [1205, 5, 0]


def test_our_own_recall_counts(user):
    user.cm("dream")
    user.cm("search", "PgBouncer")
    assert use(user, "--since", "1d")["hits"] > 0
