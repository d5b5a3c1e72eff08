from django.urls import include, path

from grading import api
from grading.pages import (
    classroom,
    course,
    exporting,
    extensions,
    gradebook,
    lab,
    lms,
    marking,
    record,
    regrade,
    watching,
)
from labs.urls import LAB, LAB_API

COURSE = "courses/<slug:course>/"
STUDENT = f"{LAB}students/<int:seat>/"

urlpatterns = [
    path(f"{LAB_API}attempt/", api.WholeAttempt.as_view(), name="api-attempt"),
    path(f"{LAB_API}attempt/submissions/", api.Submissions.as_view(), name="api-submissions"),
    path(f"{LAB_API}release/", api.Release.as_view(), name="api-release"),
    path(f"api/v1/{COURSE}grades/", api.Grades.as_view(), name="api-grades"),
    path(COURSE, course.course_page, name="course"),
    path(LAB, lab.lab_page, name="lab"),
    path(f"{LAB}restart/", lab.restart_trial, name="restart-trial"),
    path(f"{LAB}practise/", lab.practise, name="practise"),
    path(f"{LAB}release/", gradebook.set_release, name="release"),
    path(f"{LAB}class/", classroom.class_page, name="class-view"),
    path(f"{LAB}extensions/", extensions.extensions_page, name="extensions"),
    path(f"{LAB}regrade/", regrade.regrade_page, name="regrade"),
    path(f"{LAB}marking/<slug:block>/", marking.queue_page, name="marking"),
    path(f"{LAB}marking/<slug:block>/<int:pk>/", marking.answer_page, name="mark"),
    path(STUDENT, record.record_page, name="record"),
    path(f"{STUDENT}draft/", watching.draft_page, name="draft"),
    path(f"{STUDENT}draft/pulse/", watching.pulse, name="draft-pulse"),
    path(f"{STUDENT}draft/frames/", watching.frames, name="draft-frames"),
    path(f"{COURSE}gradebook/", gradebook.gradebook_page, name="gradebook"),
    path(f"{COURSE}gradebook/grades.csv", exporting.grades_file, name="grades-file"),
    path(f"{COURSE}gradebook/export/", exporting.export_page, name="export"),
    path(f"{COURSE}gradebook/fill/", exporting.fill_page, name="fill"),
    path(f"{COURSE}submissions/<int:pk>/", record.submission_page, name="submission"),
    path(f"{COURSE}gradebook/lms/", lms.lms_page, name="lms"),
    path("lti/", include("grading.lti.urls")),
]
