"""A person with files of predictions, who goes through the pages with Django's client."""

import io
import re
from html import unescape

import numpy as np
import pandas as pd
from django.core.files.uploadedfile import SimpleUploadedFile

from analytics.jobs import working
from labs.format.text import plain
from tests.classroom import signed_in


def churn(rows=600, seed=0):
    """A fair model, with a group that has no positives and one that is too small to measure."""
    draw = np.random.default_rng(seed)
    score = draw.beta(1.2, 3, rows)
    plan = draw.choice(["monthly", "yearly", "staff"], rows, p=[0.55, 0.35, 0.1]).astype(object)
    plan[:4] = "trial"
    churned = (draw.random(rows) < score) & (plan != "staff")
    columns = {"id": np.arange(rows), "plan": plan, "region": draw.choice(["north", "south"], rows)}
    return pd.DataFrame({**columns, "churned": np.where(churned, "yes", "no"), "score": score})


def csv(table):
    return table.to_csv(index=False).encode()


def workbook(**sheets):
    with pd.ExcelWriter(file := io.BytesIO()) as writer:
        for name, table in sheets.items():
            table.to_excel(writer, sheet_name=name, index=False)
    return file.getvalue()


def words(response):
    return plain(response.content.decode())


def rows_of(body):
    """A table's body, as each row's cells by the row's name."""
    rows = [[plain(cell) for cell in re.findall(r"<t[hd][^>]*>(.*?)</t[hd]>", row)] for row in body.split("</tr>")[:-1]]
    return {name: cells for name, *cells in rows}


class Owner:
    def __init__(self, seat):
        self.seat, self.client = seat, signed_in(seat.user)
        self.list_url, self.url = f"/courses/{seat.course.slug}/reports/", None

    def send(self, data, name="model.csv", **extra):
        response = self.client.post(self.list_url, {"file": SimpleUploadedFile(name, data)}, **extra)
        self.url = response.get("Location", self.url)
        return response

    def upload(self, data, name="model.csv"):
        assert self.send(data, name).status_code == 302
        working.work()
        return self

    def get(self, path=""):
        return self.client.get(self.url + path, follow=True)

    def post(self, path, **body):
        return self.client.post(self.url + path, body, follow=True)

    def ask(self, **changes):
        """Send the form as it stands, but for these changes. Columns are given by name."""
        form = self.get("choices/").context["form"]
        body = {field.name: field.value() for field in form if field.value() is not None}
        for name in {"label", "score"} & changes.keys():
            changes[name] = form.columns.index(changes[name])
        if "groups" in changes:
            changes["groups"] = [form.columns.index(name) for name in changes["groups"]]
        return self.post("choices/", **body | changes)

    def make(self, **changes):
        self.ask(**changes)
        working.work()
        return self.get()

    def frames_url(self):
        return unescape(re.search(r'data-frames="([^"]*)"', self.get().content.decode())[1])

    def frames(self):
        """By threshold, each string that the page would show."""
        packed = self.client.get(self.frames_url()).json()
        rows = ([packed["strings"][place] for place in row] for row in packed["rows"].values())
        frames = [dict(zip(packed["slots"], row, strict=True)) for row in rows]
        return {float(frame["threshold"]): frame for frame in frames}
