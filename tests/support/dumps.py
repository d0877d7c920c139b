"""Searches everything that the database holds."""

import zstandard
from django.db import connection

_ZSTANDARD = b"\x28\xb5\x2f\xfd"


def tables_holding(word):
    """In any column and in either case, compressed or not."""
    found = set()
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names(cursor):
            cursor.execute(f"SELECT * FROM {table}")
            if any(word.lower() in _text(value).lower() for row in cursor.fetchall() for value in row):
                found.add(table)
    return found


def _text(value):
    is_packed = isinstance(value, bytes) and value.startswith(_ZSTANDARD)
    return str(zstandard.decompress(value) if is_packed else value)
