"""The main job, on real processes and on both databases."""

import json

from tests.files import FIRST_LAB


def test_a_student_hands_in_an_instructor_locks_and_the_export_holds_the_score(site):
    course = site.course(FIRST_LAB)
    student = site.enroll(course)
    ada = site.api(student, course, "first-lab")
    grace = site.api(site.enroll(course, "instructor"), course, "first-lab")

    def run(block, value):
        return ada.post("attempt/runs/", json={"block": block, "value": value}).json()["result"]

    def save(**answers):
        body = {"base_revision": ada.get("attempt/").json()["revision"], "answers": answers}
        return ada.patch("attempt/", content=json.dumps(body), headers={"Content-Type": "application/json"})

    assert [run("call", "other"), run("line", {"t": 0.5}), run("line", {"t": 0.4})] == ["recorded", "wrong", "right"]
    assert ada.post("attempt/hints/", json={"block": "line"}).json()["text"] == "Which of the two mistakes is dearer?"
    assert ada.post("attempt/submissions/").status_code == 400
    assert [save(takeaway=text).status_code for text in ("\0", "\ud800", "x" * 5 * 2**20, "王")] == [400, 400, 413, 200]
    save(why="rare")
    assert ada.post("attempt/submissions/").json()["score"] == 2
    save(why="price")
    assert ada.post("attempt/submissions/").json()["score"] == 3
    save(precision="0.625")

    assert (grace.put("lock/").status_code, grace.put("release/").status_code) == (200, 200)
    assert save(why="auc").status_code == 423
    state = ada.get("attempt/").json()
    assert (state["open"], state["answers"]["takeaway"], state["review"]["why"]["points"]) == (False, "王", 1)
    assert site.command("export_grades", course).stdout.splitlines() == [
        "name,login,student_id,email,first-lab",
        f"{student.login},{student.login},,,3",
    ]
