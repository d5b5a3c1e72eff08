from django.urls import path

from analytics import waiting

urlpatterns = [path("errands/<ticket>/", waiting.errand_page, name="errand")]
