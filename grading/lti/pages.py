"""The pages that a platform sends people to. Those that can be in its frame use no cookie and no sign-in."""

from collections.abc import Callable
from functools import wraps
from typing import Any
from urllib.parse import urlencode

from django.contrib import auth, messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.clickjacking import xframe_options_exempt
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from courseware.mail import public_url
from courseware.middleware import allow
from courseware.models import Role
from courseware.refusals import Forbidden, Invalid, Refusal
from courseware.roles import STAFF, signed_in
from grading.lti import entering, keys, launches, links, picking
from grading.lti.messages import TEST_USER, Launch, one_line
from grading.lti.models import Link

View = Callable[[HttpRequest], HttpResponse]
# In the address that a platform is given for picking labs.
PICK = "?pick"
WAITING = "lti-launch"


def from_a_platform(view: View) -> View:
    @wraps(view)
    def framed(request: HttpRequest) -> HttpResponse:
        try:
            response = view(request)
        except Refusal as refusal:
            response = _page("refused", reason=refusal, status=refusal.status)
        allow(response, "frame-ancestors", "*")
        allow(response, "form-action", "*")
        return response

    return csrf_exempt(xframe_options_exempt(framed))


@require_safe
def key_set(request: HttpRequest) -> HttpResponse:
    return JsonResponse(keys.key_set())


@require_http_methods(["GET", "HEAD", "POST"])
@from_a_platform
def login(request: HttpRequest) -> HttpResponse:
    asked: Any = (request.POST or request.GET).dict()
    url, nonce = launches.begin(asked, launch_url(request))
    is_framed = request.headers.get("Sec-Fetch-Dest") in ("iframe", "frame")
    if is_framed and not asked.get("target_link_uri", "").endswith(PICK):
        # Before the platform is asked, since Moodle answers each hint only once.
        return _page("new_tab", url=f"{request.path}?{urlencode(asked)}")
    response = redirect(url)
    # The launch comes back as a POST from another site.
    response.set_cookie(_cookie(nonce), "1", launches.STATE_LASTS, secure=True, httponly=True, samesite="None")
    return response


@require_POST
@from_a_platform
def launch(request: HttpRequest) -> HttpResponse:
    if "error" in request.POST:
        raise Forbidden(f"The LMS would not sign you in ({one_line(request.POST['error'])}). {launches.AGAIN}")
    given = request.POST.get("state", ""), request.POST.get("id_token", "")
    found, nonce = launches.verify(state=given[0], token=given[1], now=timezone.now())
    # Picking signs nobody in, and has to work in a frame that is given no cookies.
    if not found.is_picking and _cookie(nonce) not in request.COOKIES:
        raise Forbidden(f"This launch began in another browser, or this one blocks cookies. {launches.AGAIN}")
    if TEST_USER in found.roles:
        raise Forbidden("A test student would enter the gradebook. Open the lab as yourself, which is a trial.")
    if not found.role or (found.is_picking and found.role not in STAFF):
        raise Forbidden(f"Only the course’s {'staff' if found.is_picking else 'students and staff'} can open this.")
    if link := links.link_of(found):
        response = _picker(link, found) if found.is_picking else _enter(request, link, found)
    elif found.role == Role.INSTRUCTOR:
        response = _page("link", launch=found, ticket=launches.ticket_for(found))
    else:
        raise Forbidden("Your instructor has not linked this course to Baserate yet.")
    response.delete_cookie(_cookie(nonce), samesite="None")
    return response


@require_POST
@from_a_platform
def link_page(request: HttpRequest) -> HttpResponse:
    found = launches.launch_in(ticket := request.POST.get("ticket", ""))
    try:
        link = links.make_link(launch=found, code=request.POST.get("code", ""), now=timezone.now())
    except Refusal as refusal:
        return _page("link", launch=found, ticket=ticket, fault=refusal)
    return _picker(link, found) if found.is_picking else _page("linked", link=link)


@require_POST
@from_a_platform
def pick(request: HttpRequest) -> HttpResponse:
    found = launches.launch_in(request.POST.get("ticket", ""))
    if not found.is_picking or not (link := links.link_of(found)):
        raise Invalid(f"This page is out of date. {launches.AGAIN}")
    labs = [lab for lab in link.course.labs.select_related("version") if lab.slug in request.POST.getlist("labs")]
    if not labs or (len(labs) > 1 and not found.accepts_several):
        return _picker(link, found, fault="Choose a lab first.")
    return _page("return", url=found.return_url, token=picking.answer(link.platform, found, labs, launch_url(request)))


@require_http_methods(["GET", "HEAD", "POST"])
@login_required
def connect_page(request: HttpRequest) -> HttpResponse:
    found = launches.launch_in(request.session.get(WAITING, ""))
    if not (link := links.link_of(found)):
        raise Forbidden("This course is no longer linked to your LMS.")
    # Asked for, since on a shared computer the launch may be somebody else's.
    if request.method != "POST":
        return render(request, "lti/connect.html", {"link": link, "launch": found})
    entering.connect(actor=signed_in(request), link=link, launch=found, now=timezone.now())
    del request.session[WAITING]
    return _enter(request, link, found)


def launch_url(request: HttpRequest) -> str:
    return public_url(reverse("lti-launch"), request)


def _enter(request: HttpRequest, link: Link, found: Launch) -> HttpResponse:
    if not (user := entering.enter(link=link, launch=found, now=timezone.now())):
        auth.logout(request)
        request.session[WAITING] = launches.ticket_for(found)
        messages.warning(
            request, f"You already have an account in {link.course}. Sign in to it once. {entering.DETACH}"
        )
        return redirect("lti-connect")
    auth.login(request, user)
    if link.course.labs.filter(slug=found.lab).exists():
        return redirect("lab", link.course.slug, found.lab)
    if found.lab:
        messages.warning(request, f"That link is to the lab “{found.lab}”, which this course does not have.")
    return redirect("course", link.course.slug)


def _picker(link: Link, found: Launch, fault: str = "") -> HttpResponse:
    links.note_services(link, found)
    labs = link.course.labs.select_related("version").defer("version__source")
    return _page("pick", link=link, launch=found, labs=labs, ticket=launches.ticket_for(found), fault=fault)


def _page(name: str, status: int = 200, **context: Any) -> HttpResponse:
    return HttpResponse(render_to_string(f"lti/{name}.html", context), status=status)


def _cookie(nonce: str) -> str:
    return f"__Host-lti-{nonce}"
