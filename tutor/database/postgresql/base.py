"""Django's PostgreSQL back end, held to what SQLite does, so that an action is right on both or on neither.

Writes take turns, text and whole numbers have no limit of their own, and no character is refused.
"""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from django.db import Error, transaction
from django.db.backends.postgresql import base, operations
from psycopg import OperationalError
from psycopg.abc import Buffer
from psycopg.adapt import AdaptersMap
from psycopg.types.json import Jsonb
from psycopg.types.string import StrDumperUnknown

from tutor.database.locks import Lock

_WHOLE_NUMBERS = ("IntegerField", "SmallIntegerField", "PositiveIntegerField", "PositiveSmallIntegerField")
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
# An escaped backslash is matched as well, so that the text after it is not taken for an escape.
_ESCAPED_NUL = re.compile(r"(\\\\)|\\u0000")
# A process that vanishes in a transaction, as on a machine that loses power, must not hold up the others.
_TAKE_TURN = (
    "SET LOCAL lock_timeout = '60s'; SET LOCAL idle_in_transaction_session_timeout = '60s'; "
    f"SELECT pg_advisory_xact_lock({Lock.WRITING})"
)
# A job needs no turn, since each change to it states its own condition. So no import delays a heartbeat.
_WRITE = re.compile(r'(INSERT INTO|UPDATE|DELETE FROM) "(?!jobs_)')


class _TextDumper(StrDumperUnknown):
    def dump(self, obj: str) -> Buffer | None:
        return super().dump(_UNSTORABLE.sub("\ufffd", obj))


class DatabaseOperations(operations.DatabaseOperations):
    def integer_field_range(self, internal_type: Any) -> tuple[int, int]:
        if internal_type in _WHOLE_NUMBERS:
            return (0 if internal_type.startswith("Positive") else -(2**63)), 2**63 - 1
        return super().integer_field_range(internal_type)

    def adapt_integerfield_value(self, value: Any, internal_type: Any) -> Any:
        return value

    def adapt_json_value(self, value: Any, encoder: type[json.JSONEncoder] | None) -> Any:
        def dumps(value: Any) -> str:
            text = _UNSTORABLE.sub("\ufffd", json.dumps(value, cls=encoder, ensure_ascii=False))
            return _ESCAPED_NUL.sub(lambda found: found[1] or "\ufffd", text)

        return Jsonb(value, dumps)


class DatabaseWrapper(base.DatabaseWrapper):
    ops_class = DatabaseOperations
    data_types = {
        **base.DatabaseWrapper.data_types,
        **dict.fromkeys(_WHOLE_NUMBERS, "bigint"),
        "CharField": "varchar",
    }
    # Set by `snapshot`, whose transaction only reads.
    reads_only = False

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.execute_wrappers.append(self._in_turn)

    def _in_turn(self, execute: Callable[..., Any], sql: str, *details: Any) -> Any:
        """A lone write waits as well, or it could land between a transaction's check and its own write."""
        if self.in_atomic_block or not (isinstance(sql, str) and _WRITE.match(sql)):
            return execute(sql, *details)
        with transaction.atomic(using=self.alias):
            return execute(sql, *details)

    def get_connection_params(self) -> dict[str, Any]:
        parameters = super().get_connection_params()
        parameters["context"] = adapters = AdaptersMap(parameters["context"])
        adapters.register_dumper(str, _TextDumper)
        return parameters

    def get_new_connection(self, conn_params: Any) -> Any:
        connection = super().get_new_connection(conn_params)
        if not self.pool:
            return connection
        try:
            self.pool.check_connection(connection)
        except OperationalError:
            # After a restart all are dead. The pool's own check tries them in turn, waiting ever longer.
            self.pool.putconn(connection)
            self.pool.drain()
            return super().get_new_connection(conn_params)
        return connection

    def set_autocommit(
        self, autocommit: bool, force_begin_transaction_with_broken_autocommit: bool = False
    ) -> None:
        """Each transaction takes the write lock as it begins, like SQLite's BEGIN IMMEDIATE."""
        super().set_autocommit(autocommit, force_begin_transaction_with_broken_autocommit)
        if autocommit:
            return
        begin = "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY" if self.reads_only else _TAKE_TURN
        try:
            with self.wrap_database_errors:
                self.connection.execute(begin)
        except BaseException:
            with suppress(Error):
                self.close()
            raise
