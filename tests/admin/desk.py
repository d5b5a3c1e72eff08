"""Admin as a browser uses it: a form is opened, and sent back with all that it held."""

from html import unescape
from html.parser import HTMLParser

from django.urls import reverse

from tests.classroom import signed_in


def url(model, page="changelist", pk=None):
    """The address of a model's page, or of a row's."""
    if not isinstance(model, type):
        pk, page = model.pk, "change" if page == "changelist" else page
    return reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_{page}", args=[] if pk is None else [pk])


def text(response):
    return unescape(response.content.decode())


class Form(HTMLParser):
    """The fields of a page, and the choices that its dropdowns offer."""

    def __init__(self, client, response):
        super().__init__()
        self.client, self.response, self.values, self.choices, self._open = client, response, {}, {}, None
        self.feed(response.content.decode())

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        name, kind, value = attrs.get("name"), attrs.get("type"), attrs.get("value") or ""
        if tag == "input" and name and kind not in ("submit", "file"):
            if kind not in ("checkbox", "radio") or "checked" in attrs:
                self.values[name] = value or ("on" if kind == "checkbox" else "")
        elif tag == "select":
            self._select, self.choices[name] = name, []
        elif tag == "option":
            self.choices[self._select].append(value)
            if "selected" in attrs or self._select not in self.values:
                self.values[self._select] = value
        elif tag == "textarea":
            self._open = name

    def handle_data(self, data):
        if self._open:
            self.values[self._open], self._open = data.removeprefix("\n").replace("\n", "\r\n"), None

    def save(self, **changes):
        """Returns the page that follows. A value of None unticks a box."""
        data = {name: value for name, value in (self.values | changes).items() if value is not None}
        return Form(self.client, self.client.post(self.response.request["PATH_INFO"], data, follow=True))

    @property
    def errors(self):
        form = self.response.context["adminform"].form if "adminform" in self.response.context else None
        return {name: " ".join(errors) for name, errors in form.errors.items()} if form else {}

    @property
    def text(self):
        return text(self.response)


class Desk:
    """One person in admin."""

    def __init__(self, user):
        self.user, self.client = user, signed_in(user)

    def get(self, *where, **query):
        return self.client.get(url(*where), query)

    def open(self, *where, **query):
        response = self.get(*where, **query)
        assert response.status_code == 200
        return Form(self.client, response)

    def listed(self, model, **query):
        return list(self.get(model, **query).context["cl"].result_list)

    def act(self, model, action, *ids):
        """Tick rows and run an action. Returns what admin then says."""
        response = self.client.post(url(model), {"action": action, "_selected_action": ids, "index": 0}, follow=True)
        return " ".join(map(str, response.context["messages"]))
