"""Queries whose SQL is built once. Building it takes the ORM several times as long as the database takes to answer.

It is for the few that every save and page makes. It leans on how Django 5.2's compiler is called, and tests compare it
with the plain queryset on both databases.
"""

from collections.abc import Callable
from copy import copy
from functools import cached_property
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import BigIntegerField, Expression, Field, QuerySet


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
        template, compiled, sql, slots = self._compiled
        params = [values[slot.name] if isinstance(slot, Slot) else slot for slot in slots]
        compiler, rows = copy(compiled), template.all()
        # Each thread has a connection of its own.
        compiler.connection, compiler.as_sql = connections[DEFAULT_DB_ALIAS], lambda: (sql, params)
        rows.query.get_compiler = lambda *args, **options: compiler
        return list(rows)

    @cached_property
    def _compiled(self) -> tuple[Any, Any, str, Any]:
        compiler: Any = (template := self.build()).all().query.get_compiler(DEFAULT_DB_ALIAS)
        sql, slots = compiler.as_sql()
        converters = compiler.get_converters([column for column, *_ in compiler.select[: compiler.col_count]])
        compiler.get_converters = lambda columns: converters
        return template, compiler, sql, slots
