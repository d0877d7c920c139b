"""Makes the test database a cluster too, where DATABASE_URL names a Citus coordinator."""

from contextlib import contextmanager

import psycopg
from psycopg import sql

from ingest.citus import cluster_workers, distribute


@contextmanager
def spread_like(url, connection):
    with psycopg.connect(url) as coordinator:
        has_citus = coordinator.execute("SELECT FROM pg_extension WHERE extname = 'citus'").rowcount
        nodes = (
            coordinator.execute("SELECT nodename, nodeport, groupid FROM pg_dist_node").fetchall() if has_citus else []
        )
    workers = [(host, port) for host, port, group in nodes if group]
    name = connection.settings_dict["NAME"]

    def on_workers(statement, **where):
        for host, port in workers:
            with psycopg.connect(url, host=host, port=port, autocommit=True, **where) as worker:
                worker.execute(sql.SQL(statement).format(sql.Identifier(name)))

    on_workers("DROP DATABASE IF EXISTS {} WITH (FORCE)")
    on_workers("CREATE DATABASE {}")
    on_workers("CREATE EXTENSION citus", dbname=name)
    if workers:
        with connection.cursor() as cursor:
            cursor.execute("CREATE EXTENSION citus")
            for host, port, group in sorted(nodes, key=lambda node: node[2]):
                cursor.execute(
                    f"SELECT {'citus_add_node' if group else 'citus_set_coordinator_host'}(%s, %s)", [host, port]
                )
        assert sorted(cluster_workers()) == sorted(workers)
        list(distribute(shards=4))
    yield
    on_workers("DROP DATABASE {} WITH (FORCE)")
