"""An instructor in the editor, making the requests that its script makes."""

from django.core.files.uploadedfile import SimpleUploadedFile

from analytics.jobs import working
from tests.admin.desk import Form, text
from tests.classroom import signed_in


def upload(name, data):
    return SimpleUploadedFile(name, data if isinstance(data, bytes) else data.encode())


def waited(client, response):
    """The page that follows an errand."""
    assert "/errands/" in response.get("Location", ""), text(response)
    working.work()
    return client.get(response["Location"], follow=True)


class Review(Form):
    def confirm(self, **chosen):
        request = self.response.request
        sent = self.client.post(f"{request['PATH_INFO']}?{request['QUERY_STRING']}", {"sent": "", **chosen})
        return text(waited(self.client, sent) if sent.status_code == 302 else sent)


class Author:
    def __init__(self, seat, slug="first-lab"):
        self.client, self.where = signed_in(seat.user), f"{seat.course.slug}/{slug}/"
        self.stamp = self.open()["stamp"]

    def url(self, page):
        return f"/admin/labs/lab/{page}/{self.where}"

    def open(self):
        return self.client.get(self.url("write")).context["state"]

    def do(self, action, **fields):
        return self.client.post(self.url("write"), {"do": action, **fields})

    def save(self, source):
        response = self.do("save", source=source, seen=self.stamp)
        self.stamp = response.json()["stamp"] if response.status_code == 200 else self.stamp
        return response

    def look(self, source, **more):
        return self.do("look", source=source, **more).json()

    def review(self, source=None, page="publish", query="", **body):
        assert source is None or self.save(source).status_code == 200
        return Review(self.client, waited(self.client, self.client.post(self.url(page) + query, body)))

    def publish(self, source, **chosen):
        return self.review(source).confirm(**chosen)
