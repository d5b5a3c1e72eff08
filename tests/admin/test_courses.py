from courseware.models import AuditEntry, Course, Enrollment, Role
from tests.admin.desk import Form, url


def test_an_instructor_edits_title_summary_and_time_zone_but_not_the_slug(desk, room):
    desk.open(room.course).save(title="New title", summary="New words.", time_zone="Asia/Tokyo", slug="forged")
    stored = Course.objects.values_list("title", "summary", "time_zone", "slug").get()
    assert stored == ("New title", "New words.", "Asia/Tokyo", "ml")
    assert (AuditEntry.objects.first().action, AuditEntry.objects.first().actor) == ("changed course", desk.user)


def test_the_time_zone_is_chosen_from_a_list(desk, room):
    form = desk.open(room.course)
    assert {"UTC", "Europe/London"} <= set(form.choices["time_zone"])
    assert "time_zone" in form.save(time_zone="Mars/Olympus").errors


def test_only_a_site_administrator_adds_a_course_or_changes_its_slug(desk, root, room):
    assert desk.client.post(url(Course, "add"), {"title": "A", "slug": "a", "time_zone": "UTC"}).status_code == 403
    root.open(Course, "add").save(title="Second", slug="second")
    root.open(room.course).save(slug="renamed")
    assert set(Course.objects.values_list("slug", flat=True)) == {"renamed", "second"}


def test_a_slug_that_is_taken_is_a_form_error(root, room):
    assert "slug" in root.open(Course, "add").save(title="Again", slug="ml").errors


def test_a_course_links_to_its_page_and_gradebook(desk, room):
    page = desk.open(room.course).text
    assert 'href="/courses/ml/"' in page
    assert 'href="/courses/ml/gradebook/"' in page


def test_an_administrator_with_no_seat_is_led_to_enrol_and_not_to_a_missing_page(root, room):
    course = root.open(room.course)
    assert 'href="/courses/ml/"' not in course.text
    link = course.response.context["links"][0]
    assert link.label.startswith("Enrol yourself")
    Form(root.client, root.client.get(link.url)).save()
    assert Enrollment.objects.get(user=root.user).role == Role.INSTRUCTOR
    assert root.client.get("/courses/ml/").status_code == 200
