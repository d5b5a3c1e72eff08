import csv
import io

from hypothesis import given, settings
from hypothesis import strategies as st

from courseware.refusals import Invalid
from courseware.tables import read_table

NAMES = st.text("abcÉ王,;\"' ", min_size=1, max_size=8).map(lambda text: f"x{text}y".replace("  ", " "))
ROWS = st.lists(st.tuples(NAMES, st.floats(allow_nan=False, allow_infinity=False)), min_size=1, max_size=8)


@settings(max_examples=60)
@given(
    ROWS,
    st.sampled_from(",;\t"),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.booleans(),
)
def test_what_a_csv_writer_saves_is_read_back_exactly(rows, separator, ending, encoding, is_numeric):
    csv.writer(file := io.StringIO(), delimiter=separator, lineterminator=ending).writerows([("name", "score"), *rows])
    data, numeric = file.getvalue().encode(encoding), ["score"] * is_numeric
    table = read_table(data, max_rows=10, columns=["name", "score"], numeric=numeric)
    assert [name.split() for name in table["name"].texts()] == [name.split() for name, _ in rows]
    assert table["score"].numbers().tolist() == [score for _, score in rows]


@settings(max_examples=200)
@given(
    st.sampled_from([b"", b"a,b\n", b"PK\x03\x04", b"\xd0\xcf\x11\xe0"]),
    st.binary(max_size=40) | st.text('a1.,;"\r\n\t \0', max_size=30).map(str.encode),
)
def test_any_bytes_give_a_table_or_a_refusal(start, rest):
    try:
        table = read_table(start + rest, max_rows=100)
    except Invalid:
        return
    assert {len(column.texts()) for column in table.columns.values()} == {len(table)}
