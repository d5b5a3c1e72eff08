from django.urls import path

from labs.reports import pages, uploading

REPORTS = "courses/<slug:course>/reports/"
REPORT = f"{REPORTS}<int:pk>/"

urlpatterns = [
    path(REPORTS, uploading.reports_page, name="reports"),
    path(REPORT, pages.report_page, name="report"),
    path(f"{REPORT}choices/", pages.choices_page, name="report-choices"),
    path(f"{REPORT}sheet/", pages.read_sheet, name="report-sheet"),
    path(f"{REPORT}cancel/", pages.cancel, name="report-cancel"),
    path(f"{REPORT}delete/", pages.delete_page, name="report-delete"),
    path(f"{REPORT}progress/", pages.progress, name="report-progress"),
    path(f"{REPORT}frames/<slug:result>/", pages.frames, name="report-frames"),
]
