from django.urls import path

from grading import api
from grading.pages import course, lab, staff
from labs.urls import LAB, LAB_API

COURSE = "courses/<slug:course>/"

urlpatterns = [
    path(f"{LAB_API}attempt/", api.WholeAttempt.as_view(), name="api-attempt"),
    path(f"{LAB_API}attempt/submissions/", api.Submissions.as_view(), name="api-submissions"),
    path(f"{LAB_API}release/", api.Release.as_view(), name="api-release"),
    path(COURSE, course.course_page, name="course"),
    path(LAB, lab.lab_page, name="lab"),
    path(f"{LAB}restart/", lab.restart_trial, name="restart-trial"),
    path(f"{LAB}release/", staff.set_release, name="release"),
    path(f"{COURSE}gradebook/", staff.gradebook_page, name="gradebook"),
    path(f"{COURSE}gradebook/grades.csv", staff.grades_file, name="grades-file"),
    path(f"{COURSE}submissions/<int:pk>/", staff.submission_page, name="submission"),
]
