"""Queries whose SQL is built once. Building it takes the ORM several times as long as the database takes to answer.

It is for the few that every save and page makes. It leans on how Django 5.2's compiler is called, and tests compare it
with the plain queryset on both databases.
"""

from collections.abc import Callable, Sequence
from functools import cache, cached_property
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import BigIntegerField, Expression, Field, Model, QuerySet
from django.db.models.query import get_related_populators  # type: ignore[attr-defined]


class Slot(Expression):
    """Stands in a filter for a value that each call gives: an id, unless it names another kind of field."""

    def __init__(self, name: str, field: type[Field] = BigIntegerField) -> None:
        super().__init__(field())
        self.name = name

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, list[Any]]:
        return "%s", [self]


class Prepared:
    def __init__(self, build: Callable[[], QuerySet]) -> None:
        self.build = build

    def __call__(self, **values: int | str) -> list[Any]:
        sql, slots, read = self._compiled
        with _cursor() as cursor:
            cursor.execute(sql, [values[slot.name] if isinstance(slot, Slot) else slot for slot in slots])
            return read(cursor.fetchall())

    @cached_property
    def _compiled(self) -> tuple[str, Any, Callable[[list], list]]:
        compiler: Any = (query := self.build().query).get_compiler(DEFAULT_DB_ALIAS)
        sql, slots = compiler.as_sql()
        converters = compiler.get_converters([column for column, *_ in compiler.select[: compiler.col_count]])
        make = tuple if query.values_select else _maker(compiler.klass_info, compiler.select)
        return sql, slots, lambda rows: list(map(make, compiler.apply_converters(rows, converters)))


def update(row: Model, names: Sequence[str]) -> None:
    """As `row.save(update_fields=names)`, for a row that the caller holds."""
    fields, sql = _updating(type(row), tuple(names))
    with _cursor() as cursor:
        cursor.execute(sql, [*(f.get_db_prep_save(getattr(row, f.attname), cursor.db) for f in fields), row.pk])


@cache
def _updating(model: Any, names: tuple[str, ...]) -> tuple[list[Any], str]:
    fields = list(map(model._meta.get_field, names))
    columns = ", ".join(f'"{field.column}" = %s' for field in fields)
    return fields, f'UPDATE "{model._meta.db_table}" SET {columns} WHERE "{model._meta.pk.column}" = %s'


def _maker(model: dict[str, Any], select: list[Any]) -> Callable[[Any], Any]:
    """From a row to an instance, with those that it was joined to."""
    own = slice(model["select_fields"][0], model["select_fields"][-1] + 1)
    names = [column.target.attname for column, *_ in select[own]]
    joined = get_related_populators(model, select, DEFAULT_DB_ALIAS)

    def make(row: Any) -> Any:
        instance = model["model"].from_db(DEFAULT_DB_ALIAS, names, row[own])
        for related in joined:
            related.populate(row, instance)
        return instance

    return make


def _cursor() -> Any:
    """Django sends PostgreSQL finished text, which it plans each time. With the values apart, it keeps its plan."""
    cursor: Any = (connection := connections[DEFAULT_DB_ALIAS]).cursor()
    if connection.vendor == "postgresql":
        cursor.cursor = connection.Database.Cursor(connection.connection)  # type: ignore[attr-defined]
    return cursor
