import re

import pytest
from django.contrib import admin
from django.contrib.auth.models import Permission
from django.test import Client

from courseware.admin.scoped import ScopedAdmin
from courseware.models import Enrollment, User
from labs.models import Lab
from tests.admin.desk import text, url
from tests.classroom import signed_in


def test_a_visitor_signs_in_on_the_sites_own_page_and_comes_back(instructor):
    instructor.seat.user.set_password("a long password")
    instructor.seat.user.save()
    client = Client()
    sign_in = client.get(url(Lab)).url
    assert sign_in == f"/accounts/login/?next={url(Lab)}"
    assert client.post(sign_in, {"login": "instructor", "password": "a long password"}).url == url(Lab)


def test_admins_own_login_address_takes_no_password(db):
    User.objects.create_superuser("root", password="a long password")
    client = Client()
    answer = client.post("/admin/login/", {"username": "root", "password": "a long password"})
    assert answer.url == "/accounts/login/?next=/admin/"
    assert "_auth_user_id" not in client.session


@pytest.mark.parametrize("path", ["/admin/", "/admin/login/"])
def test_a_ta_is_told_why_not_and_is_not_sent_in_circles(ta, path):
    answer = ta.client.get(path, follow=True)
    assert answer.status_code == 403
    assert "Admin is for instructors" in text(answer)


def test_djangos_staff_flag_and_permissions_open_nothing(student):
    user = student.seat.user
    user.is_staff = True
    user.save()
    user.user_permissions.set(Permission.objects.all())
    assert signed_in(user).get("/admin/").status_code == 403


def test_dropping_an_instructor_shuts_admin_at_once(desk, instructor):
    assert desk.client.get("/admin/").status_code == 200
    Enrollment.objects.filter(pk=instructor.seat.pk).update(dropped=True)
    assert desk.client.get("/admin/").status_code == 403


def test_a_shut_administrator_is_signed_out(root):
    User.objects.update(is_active=False)
    assert root.client.get("/admin/").url.startswith("/accounts/login/")


def test_signing_out_and_changing_a_password_happen_on_the_site(desk):
    assert desk.client.get("/admin/logout/").url == "/accounts/logout/"
    assert desk.client.get("/admin/password_change/").url == "/accounts/password/change/"


def test_the_first_page_offers_each_person_their_own_lists(desk, root):
    def offered(person):
        sections = person.client.get("/admin/").context["app_list"]
        return [page["name"] for section in sections for page in section["models"]]

    teaching = [
        "Courses",
        "Enrolments",
        "Sections",
        "Labs",
        "Datasets",
        "Dates",
        "Locks",
        "Hint ladders",
        "Attempts",
        "Submissions",
        "Audit log",
    ]
    assert offered(desk) == teaching
    assert offered(root) == [*teaching, "Accounts", "API tokens", "LMS platforms"]


def test_every_page_is_built_on_the_scoped_base(root):
    root.client.get("/admin/")
    assert {isinstance(page, ScopedAdmin) for page in admin.site._registry.values()} == {True}


def test_no_page_needs_a_script_that_the_content_policy_forbids(root, lab):
    pages = ["/admin/", url(Lab), url(lab), url(Enrollment, "add"), url(root.user)]
    for page in pages:
        assert not re.findall(r"<script(?![^>]*\bsrc=)[^>]*>|\son\w+=\"", root.client.get(page).content.decode()), page
