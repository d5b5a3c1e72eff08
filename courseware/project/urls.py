from django.contrib import admin
from django.urls import include, path
from drf_spectacular.views import SpectacularJSONAPIView

# Found here, not at start-up, so that a command which serves no page imports no numerics.
admin.autodiscover()

# The busiest first, as routes are tried in order.
urlpatterns = [
    path("", include("grading.urls")),
    path("", include("labs.urls")),
    path("", include("analytics.urls")),
    path("", include("courseware.urls")),
    path("admin/", admin.site.urls),
    path("api/v1/schema/", SpectacularJSONAPIView.as_view(), name="schema"),
]
