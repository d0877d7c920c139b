import math
from collections.abc import Mapping

import msgspec
from msgspec import UNSET

from ..json_values import Json
from .allow_list import AllowList, require_database
from .probe import Facts, Probe
from .result import CouldNotCheck

_MOST_ROWS = 10_000

# As a subquery only a SELECT parses. The server turns each row into JSON and cuts it, so no row arrives unbounded.
_ROWS_AS_JSON = """
SELECT left(coalesce((SELECT json_agg(value) FROM json_each(row_to_json(probed.*)))::text, '[]'), {cut})
FROM (
{query}
) AS probed LIMIT {rows}"""


class Sql(Probe, frozen=True, kw_only=True, tag="sql"):
    """A read-only `query` of an allowed Postgres `database` finds rows, `equals` a value, or finds `count` rows."""

    database: str
    query: str
    parameters: Mapping[str, Json] = {}  # for each %(name)s
    equals: Json = UNSET
    count: int | None = None

    def _claimed(self) -> Facts:
        facts: Facts = {} if self.equals is UNSET else {"value": self.equals}
        if self.count is not None:
            facts["count"] = self.count
        return facts or {"found": True}

    def _actual(self, allow: AllowList) -> Facts:
        rows = self._rows(allow)
        # A single row is told without the list around it, unless the claim has that list.
        listed = isinstance(self.equals, list) and len(self.equals) == 1
        facts = {"found": bool(rows), "count": len(rows), "value": rows[0] if len(rows) == 1 and not listed else rows}
        return {name: facts[name] for name in self._claimed()}

    def _reading(self, allow: AllowList) -> Json:
        rows = self._rows(allow)
        return rows[0] if len(rows) == 1 else rows

    def _rows(self, allow: AllowList) -> list[Json]:
        address = require_database(allow, self.database)
        try:
            import psycopg
            from psycopg.conninfo import conninfo_to_dict
        except ImportError:
            raise CouldNotCheck("the sql probe needs psycopg: install receipts-sdk[sql]") from None
        try:
            conninfo_to_dict(address)
        except psycopg.Error:
            # Its message would quote the password.
            raise CouldNotCheck(f"the connection string of {self.database} is malformed") from None

        query = _ROWS_AS_JSON.format(
            query=self.query.strip().rstrip(";"), cut=min(allow.max_bytes + 1, 2**30), rows=_MOST_ROWS + 1
        )
        rows, size = [], 0
        connection = psycopg.connect(address, connect_timeout=math.ceil(allow.timeout), client_encoding="utf8")
        try:
            connection.read_only = True
            connection.execute("SELECT set_config('statement_timeout', %s, true)", [f"{allow.timeout * 1000:.0f}"])
            # Streaming uses the extended protocol, which refuses a second statement.
            for (text,) in connection.cursor().stream(query, self.parameters or None):
                if (size := size + len(text.encode())) > allow.max_bytes:
                    raise CouldNotCheck(f"the result is larger than max_bytes ({allow.max_bytes})")
                columns = msgspec.json.decode(text)
                rows.append(columns[0] if len(columns) == 1 else columns)
        except psycopg.errors.QueryCanceled:
            raise TimeoutError from None
        except psycopg.Error as error:
            raise CouldNotCheck(f"the query failed: {error.diag.message_primary or error}") from None
        finally:
            connection.close()  # never a commit
        if len(rows) > _MOST_ROWS:
            raise CouldNotCheck(f"the query finds more than {_MOST_ROWS} rows; let it count them")
        return rows
