import pytest

from amrlit.text.dates import parse_date
from amrlit.text.numbers import parse_number


@pytest.mark.parametrize(
    ("words", "number"),
    [
        ("7,500,000", "7500000"),
        ("-3.25", "-3.25"),
        ("twenty - two", "22"),
        ("two dozen", "24"),
        ("2.5 billion", "2500000000"),
        ("five hundred and one million , six hundred twenty - two thousand", "501622000"),
        (".05", "0.05"),
        ("0 million", "0"),
        ("two hundred and three hundred", None),
        ("one thousand , two thousand", None),
        ("twenty and five", None),
        ("1,23", None),
        ("one and", None),
        ("twenty twenty", None),
        ("٣", None),
    ],
)
def test_numbers(words, number):
    assert parse_number(words.split()) == number


@pytest.mark.parametrize(
    ("words", "fields"),
    [
        ("march 3 , 1999", {"month": "3", "day": "3", "year": "1999"}),
        ("2002-01-05", {"year": "2002", "month": "1", "day": "5"}),
        ("020105", {"year": "2002", "month": "1", "day": "5"}),
        ("12/25", {"month": "12", "day": "25"}),
        ("25/12/2020", {"day": "25", "month": "12", "year": "2020"}),
        ("1990s", {"decade": "1990"}),
        ("19th century", {"century": "19"}),
        ("monday morning", {"weekday": "monday", "dayperiod": "morning"}),
        ("12:30 a.m. gmt", {"time": '"0:30"', "timezone": '"GMT"'}),
        ("twenty - first century", {"century": "21"}),
        ("'90s", {"decade": "1990"}),
        ("12", None),
        ("may june", None),
        ("of may", None),
    ],
)
def test_dates(words, fields):
    assert parse_date(words.split()) == fields
