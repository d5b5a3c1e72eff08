import re

import pytest
from PIL import Image

from courseware.refusals import Invalid
from labs.format import pictures
from tests.admin.desk import text
from tests.files import lab_text, png
from tests.labs.authoring.author import upload

SVG = b'<svg xmlns="http://www.w3.org/2000/svg"><script>alert(1)</script></svg>'


def add(author, name, data):
    return author.do("image", file=upload(name, data)).json()


def shown(student):
    return student.client.get(re.search(r'<img src="(.*?)"', text(student.page()))[1])


def test_an_uploaded_image_reaches_students_and_a_version_keeps_its_own(author, student):
    assert [add(author, "My plot.PNG", png(n))["name"] for n in (3, 4, 3)] == [
        "my-plot.png",
        "my-plot-2.png",
        "my-plot.png",
    ]
    author.publish(lab_text("![A plot](my-plot.png)"))
    assert 'alt="A plot" width="3" height="2"' in text(student.page())
    assert (shown(student).content, shown(student)["Content-Type"]) == (png(3), "image/png")
    author.publish(lab_text("None."))
    author.review(restore=2).confirm()
    assert shown(student).content == png(3)


@pytest.mark.parametrize(
    ("written", "words"),
    [
        ("![](a.png)", "needs a description"),
        ("![ ](a.png)", "needs a description"),
        ("![A](b.png)", "There is no file `b.png`. Upload it"),
        ("![A](https://example.org/a.png)", "not an address"),
        ("![A](../../manage.py)", "outside the lab’s own folder"),
        ("![A](a%00.png)", "not an address"),
        ("![A](order.txt)", "not a whole PNG"),
    ],
)
def test_an_image_that_cannot_be_shown_is_a_fault_at_its_line(author, written, words):
    add(author, "a.png", png())
    [(line, message)] = author.look(source := lab_text(f"Words.\n\n{written}"))["problems"]
    assert (words in message, source.split("\n")[line - 1]) == (True, written)


def test_an_svg_is_served_so_that_its_script_cannot_run(author, student):
    author.publish(lab_text(f"![A]({add(author, 'a.svg', SVG)['name']})"))
    assert shown(student)["Content-Security-Policy"].startswith("sandbox; default-src 'none'")


@pytest.mark.parametrize(
    "data", [b"", b"<html><script>1</script>", png(99, 99)[:60], png(kind="BMP"), b"x" * 5_000_001], ids=len
)
def test_what_is_no_image_is_refused(data):
    with pytest.raises(Invalid):
        pictures.picture_from(data)


def test_a_photograph_taken_on_its_side_has_the_size_that_a_browser_gives_it():
    (exif := Image.Exif())[274] = 6
    assert pictures.picture_from(png(3, 2, "JPEG", exif=exif)).listed[1:] == ["jpeg", 2, 3]
