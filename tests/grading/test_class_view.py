import re
from datetime import timedelta

from django.utils import timezone

from labs.format.text import plain
from labs.models import Attempt
from tests.classroom import AtLab
from tests.files import lab_text

LAB = lab_text("""
```predict
id: call
title: Call
prompt: Which?
options: {low: Low, high: High}
verdicts: [{when: (call.answer == "high") == (line.recorded.t > 1), tone: good, say: Yes}, {tone: warn, say: No}]
```

```explore
id: line
title: Line
controls: {t: {label: T, steps: [1, 2, 3]}}
show: [{tiles: {T: t}}]
goal: {when: t == 3, say: Go}
hints: [{after: 1, say: Higher}]
```

```number
id: sum
title: Sum
prompt: One and one?
key: 2
mistakes: [{key: 11, say: You put them side by side.}]
```

```choice
id: quiz
title: Quiz
prompt: Which?
options: {a: Alpha, b: Beta}
key: b
points: 1
```
""")


def table(page, id):
    [chart] = (chart for chart in page.context["charts"] if chart["id"] == id)
    return dict(tuple(map(plain, row)) for row in re.findall(r'row">(.*?)</th><td>(.*?)</td>', chart["view"]["table"]))


def test_it_counts_what_the_class_did_and_the_projector_names_nobody(room, ta):
    lab = room.publish(LAB)
    ada, bo, cy, _ = (AtLab(room.seat(f"student-{name}"), lab) for name in "abcd")
    for person, call, t, answer in [
        (ada, "high", 3, "b"),
        (bo, "low", 2, "a"),
        (cy, "high", 2, "b"),
        (ta, "low", 1, "a"),
    ]:
        person.run("call", call)
        person.run("line", {"t": t})
        person.run("sum", "11")
        person.save(quiz=answer)
    ada.run("sum", "2")
    ada.submit()
    bo.hint("line")
    for wrong in "345":
        bo.run("sum", wrong)
    Attempt.objects.filter(seat=cy.seat).update(saved_at=timezone.now() - timedelta(minutes=20))

    page = ta.client.get(ta.page_url + "class/")
    tally = page.context["tally"]
    assert (tally.not_started, tally.working, tally.handed_in) == (1, 2, 1)
    assert table(page, "steps") == dict.fromkeys(["Call", "Line", "Sum", "Quiz"], "3")
    assert table(page, "right") == {"Line": "33% of 3", "Sum": "33% of 3", "Quiz": "100% of 1"}
    assert table(page, "q-call") == {"Low": "1, missed", "High": "2, held"}
    assert (table(page, "q-line"), table(page, "q-quiz")) == (
        {"1": "0", "2": "2", "3": "1"},
        {"Alpha": "1", "Beta": "2, right"},
    )
    assert (page.context["mistakes"], page.context["hints"]) == (
        [("You put them side by side.", "Sum", 3, 3)],
        [("Line", [1])],
    )
    assert [(one.name, one.wrong_runs) for one, _ in page.context["stuck"]] == [("Student-B", 4), ("Student-C", 1)]

    projected = ta.client.get(ta.page_url + "class/?projector=1").content.decode()
    assert not re.search("(?i)student-|, held|Beta|side by side", projected)
    assert "Student-" not in ta.client.get(ta.page_url + "class/?projector=1&keys=1").content.decode()
