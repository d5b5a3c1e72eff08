from typing import Any

from django.http import HttpRequest

from courseware.admin.filters import ChoiceOfRows
from labs.models import Lab


class LabFilter(ChoiceOfRows):
    """For a page whose rows reach their course through a lab."""

    title = parameter_name = "lab"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        self.path = model_admin.course_path.removesuffix("__course")
        own = model_admin.admin_site.get_model_admin(Lab).rows_for(request)
        labs = list(own.select_related("course").order_by("course__title", "course", "position", "id"))
        labs = [lab for lab in labs if str(lab.course_id) == request.GET.get("course")] or labs
        has_one_course = len({lab.course_id for lab in labs}) == 1
        return [(str(lab.pk), lab.title if has_one_course else f"{lab.title} ({lab.course.slug})") for lab in labs]
