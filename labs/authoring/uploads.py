"""A course's datasets. Once a version of a lab uses one, it stays as it is."""

from collections.abc import Collection
from dataclasses import replace
from datetime import datetime

from django.db import transaction
from django.db.models import Q, QuerySet, TextField
from django.db.models.functions import Cast

from analytics import datasets
from courseware import audit
from courseware.models import Course, Role
from courseware.refusals import Final, Invalid
from courseware.roles import Actor, require_role
from courseware.validation import validate
from labs.contents import stored_table
from labs.format import data_files
from labs.formulas.values import Table
from labs.models import CourseTable, Lab, LabVersion
from labs.versions import take_turn


@transaction.atomic
def add(*, actor: Actor, course: Course, name: str, table: Table, now: datetime) -> CourseTable:
    require_role(actor, course, Role.INSTRUCTOR)
    take_turn(course)
    digest = datasets.store(data_files.packed(table), now, "table")
    validate(dataset := CourseTable(course=course, name=name, stored_id=digest, rows=len(table), uploaded_at=now))
    dataset.save()
    audit.record(actor, "uploaded dataset", dataset, course=course, at=now, rows=len(table))
    return dataset


@transaction.atomic
def change(*, actor: Actor, dataset: CourseTable, name: str, hidden: Collection[str], now: datetime) -> CourseTable:
    dataset = _held_unused(actor, dataset)
    table = stored_table(before := dataset.stored_id)
    if not set(hidden) < table.columns.keys():
        raise Invalid("Leave at least one column that students may see.")
    dataset.name = name
    dataset.stored_id = datasets.store(data_files.packed(replace(table, hidden=frozenset(hidden))), now, "table")
    validate(dataset)
    dataset.save()
    _forget(before)
    audit.record(actor, "changed dataset", dataset, course=dataset.course, at=now, hidden=sorted(hidden))
    return dataset


@transaction.atomic
def delete(*, actor: Actor, dataset: CourseTable, now: datetime) -> None:
    _held_unused(actor, dataset).delete()
    _forget(dataset.stored_id)
    audit.record(actor, "deleted dataset", dataset, course=dataset.course, at=now)


def labs_using(dataset: CourseTable) -> list[Lab]:
    """In any version, since students may be on it and it can be restored."""
    return list(dataset.course.labs.filter(pk__in=_versions_holding(dataset.stored_id).values("lab")))


def _versions_holding(digest: str) -> QuerySet[LabVersion]:
    texts = LabVersion.objects.annotate(held=Cast("tables", TextField()), bound=Cast("bindings", TextField()))
    return texts.filter(Q(held__contains=digest) | Q(bound__contains=digest))


def _held_unused(actor: Actor, dataset: CourseTable) -> CourseTable:
    require_role(actor, dataset.course, Role.INSTRUCTOR)
    take_turn(dataset.course)
    dataset = CourseTable.objects.get(pk=dataset.pk)
    if labs := labs_using(dataset):
        raise Final(f"“{labs[0]}” uses this dataset, so it stays as it is. Upload the file again under another name.")
    return dataset


def _forget(digest: str) -> None:
    """Another course may have the same rows."""
    if not CourseTable.objects.filter(stored=digest).exists() and not _versions_holding(digest).exists():
        datasets.forget(digest)
