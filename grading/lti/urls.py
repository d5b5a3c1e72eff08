from django.urls import path

from grading.lti import pages

urlpatterns = [
    path("keys/", pages.key_set, name="lti-keys"),
    path("login/", pages.login, name="lti-login"),
    path("launch/", pages.launch, name="lti-launch"),
    path("link/", pages.link_page, name="lti-link"),
    path("pick/", pages.pick, name="lti-pick"),
    path("connect/", pages.connect_page, name="lti-connect"),
]
