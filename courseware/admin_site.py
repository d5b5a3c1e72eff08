"""Admin's front door and first page. Who may enter follows from seats, never from `is_staff` or permissions."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import admin
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path, reverse
from django.utils.text import capfirst
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_protect
from django.views.decorators.http import require_http_methods

from courseware.models import AuditEntry, User
from courseware.refusals import Forbidden
from courseware.roles import courses_taught_by

# Their groups, permissions and e-mail addresses decide nothing on this site.
HIDDEN_APPS = ("auth", "account", "socialaccount")
# No page uses these, and `view_on_site` would look up a row of any course.
UNUSED_ROUTES = ("app_list", "autocomplete", "password_change_done", "view_on_site")
RECENT_CHANGES = 8


class AdminSite(admin.AdminSite):
    site_header = "Baserate"
    site_title = "Baserate admin"
    index_title = "Manage your courses"
    empty_value_display = "–"
    enable_nav_sidebar = False
    final_catch_all_view = False

    def __init__(self, name: str = "admin") -> None:
        super().__init__(name)
        self.disable_action("delete_selected")
        self.pages: dict[str, Callable] = {}
        """By name, the pages that belong to no one model. Any app can add one."""

    def register(self, model_or_iterable: Any, admin_class: Any = None, **options: Any) -> None:
        models: Any = [model_or_iterable] if isinstance(model_or_iterable, type) else model_or_iterable
        for model in models:
            if model._meta.app_label not in HIDDEN_APPS:
                super().register(model, admin_class, **options)

    def get_urls(self) -> list[Any]:
        pages = [path(f"{name}/", self.admin_view(page), name=name) for name, page in self.pages.items()]
        return pages + [route for route in super().get_urls() if getattr(route, "name", None) not in UNUSED_ROUTES]

    def has_permission(self, request: HttpRequest) -> bool:
        user = request.user
        return isinstance(user, User) and user.is_active and (user.is_superuser or courses_taught_by(user).exists())

    def admin_view(self, view: Callable, cacheable: bool = False) -> Any:
        # Django's views take any other method for a GET.
        page = require_http_methods(["GET", "HEAD", "POST"])(view)

        @wraps(view)
        def guarded(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
            if not request.user.is_authenticated:
                return redirect_to_login(request.get_full_path())
            if not self.has_permission(request):
                raise Forbidden("Admin is for instructors and site administrators, and this account is neither.")
            try:
                return page(request, *args, **kwargs)
            except PermissionDenied:
                raise Forbidden("Your account cannot do that in admin, so nothing changed.") from None

        return csrf_protect(guarded if cacheable else never_cache(guarded))

    def login(self, request: HttpRequest, extra_context: Any = None) -> Any:
        """The site's own page is the only one that takes a password, because it limits wrong guesses."""
        return redirect_to_login(request.GET.get("next") or reverse("admin:index"))

    def logout(self, request: HttpRequest, extra_context: Any = None) -> Any:
        return redirect("account_logout")

    def password_change(self, request: HttpRequest, extra_context: Any = None) -> Any:
        return redirect("account_change_password")

    def index(self, request: HttpRequest, extra_context: Any = None) -> Any:
        # Django's own list of recent actions knows no courses, so it would outlast the seat that earned it.
        recent = self.get_model_admin(AuditEntry).get_queryset(request).select_related("course", "actor")
        return super().index(request, {"recent": recent[:RECENT_CHANGES], **(extra_context or {})})

    def get_app_list(self, request: HttpRequest, app_label: str | None = None) -> list[Any]:
        """The lists that this person may open, grouped by what they are for and not by app."""
        pages: list[Any] = [page for page in self._registry.values() if page.has_view_permission(request)]
        sections: dict[str, list[dict[str, Any]]] = {}
        for page in sorted(pages, key=lambda page: page.menu_place):
            route = f"admin:{page.opts.app_label}_{page.opts.model_name}"
            sections.setdefault(page.section, []).append(
                {
                    "name": capfirst(page.opts.verbose_name_plural),
                    "singular": page.opts.verbose_name,
                    "purpose": page.purpose,
                    "shortcuts": page.shortcuts(),
                    "admin_url": reverse(f"{route}_changelist"),
                    "add_url": reverse(f"{route}_add") if page.has_add_permission(request) else None,
                }
            )
        return [{"name": name, "models": models} for name, models in sections.items()]
