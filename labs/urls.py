from django.urls import include, path

from labs import api, downloads, images

LAB = "courses/<slug:course>/labs/<slug:lab>/"
LAB_API = f"api/v1/{LAB}"

urlpatterns = [
    path("images/<slug:digest>.<slug:kind>", images.image_file, name="image"),
    path(f"{LAB}data/<slug:table>.csv", downloads.table_file, name="table-file"),
    path(f"{LAB}cards/<slug:block>/", downloads.card_file, name="card-file"),
    path(f"{LAB_API}attempt/runs/", api.Runs.as_view(), name="api-runs"),
    path(f"{LAB_API}attempt/jobs/", api.Jobs.as_view(), name="api-jobs"),
    path(f"{LAB_API}attempt/hints/", api.Hints.as_view(), name="api-hints"),
    path(f"{LAB_API}attempt/frames/", api.Frames.as_view(), name="api-frames"),
    path(f"{LAB_API}attempt/pulse/", api.Pulse.as_view(), name="api-pulse"),
    path(f"{LAB_API}lock/", api.ClassLock.as_view(), name="api-lock"),
    path("", include("labs.reports.urls")),
]
