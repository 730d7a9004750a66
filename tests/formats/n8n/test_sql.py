"""What a query does with the values that it is given, and which tables it reads."""

import pytest

from awml.formats.n8n.syntax.sql import tables_in
from tests.formats.n8n.flows import INBOX, agent, expr, node, verdict

UPSERT = "INSERT INTO t (id, a) VALUES"


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("-- tidy\nDELETE FROM t WHERE id = $1", "steered"),
        ("/* it's old */ BEGIN; SELECT 1; UPDATE t SET a = $2 WHERE id = $1; COMMIT", "steered"),
        ("WITH x AS (DELETE FROM t WHERE id = $1 RETURNING *) SELECT * FROM x", "steered"),
        ("WITH x AS (SELECT id FROM t WHERE a = $1) DELETE FROM t USING x", "steered"),
        ("UPDATE t SET a = ';' WHERE a IS DISTINCT FROM $1", "steered"),
        ("# don't keep\nDELETE FROM t WHERE `set` = 1 AND conflict = $1", "steered"),
        ('UPDATE t SET "from" = $1 WHERE id = $2', "writes"),
        ("UPDATE $1:name SET a = 1", "steered"),
        ("UPDATE t SET a = (SELECT b FROM u WHERE c = $1) WHERE id = $2", "writes"),
        ("UPDATE t SET a = $1 WHERE id = $2 -- not $1", "writes"),
        ("DELETE FROM t WHERE id = $2; INSERT INTO log VALUES ($1)", "writes"),
        ("WITH x AS (INSERT INTO log VALUES ($1)) UPDATE t SET a = 1 WHERE id = $2", "writes"),
        (
            "UPDATE t SET a = x.a FROM (VALUES ($1, $2)) x (id, a) WHERE t.id = x.id",
            "unjudged writes",
        ),
        (f"{UPSERT} ($1, $2) ON CONFLICT (id) DO UPDATE SET a = EXCLUDED.a", "steered"),
        (f"{UPSERT} (f(1, 2), 3), (lower($1), $2) ON CONFLICT (id) DO UPDATE SET a = 1", "steered"),
        (f"{UPSERT} (f(1, $2), $1) ON CONFLICT (id) DO UPDATE SET a = $1", "writes"),
        (f"{UPSERT} ($1, $2) ON CONFLICT (id) DO NOTHING", "writes"),
        (f"{UPSERT} ($1, $2) ON DUPLICATE KEY UPDATE a = VALUES(a)", "steered"),
        (f"{UPSERT} ($2, $1) ON DUPLICATE KEY UPDATE a = VALUES(a), b = $1", "writes"),
        ("INSERT INTO t (id, a) SELECT $1, $2 ON CONFLICT (id) DO UPDATE SET a = 1", "steered"),
        ("INSERT INTO t (id, a) SELECT $2, $1 ON CONFLICT (id) DO UPDATE SET a = 1", "writes"),
        ("INSERT INTO t VALUES ($1, $2) ON CONFLICT (id) DO UPDATE SET a = 1", "unjudged writes"),
        ("REPLACE INTO t (id, a) VALUES ($1, $2)", "steered"),
        ("REPLACE INTO t (id, a) VALUES ($2, $1)", "unjudged writes"),
        ("MERGE INTO t USING u ON t.id = $1 WHEN MATCHED THEN UPDATE SET a = $2", "steered"),
        ("MERGE INTO t USING u ON t.id = $2 WHEN MATCHED THEN UPDATE SET a = $1", "writes"),
        ("SELECT * FROM t WHERE $1:raw", "steered"),
        ("SELECT * FROM t WHERE a = '$1^'", "steered"),
        ("SELECT * FROM t WHERE a = $1:value", "steered"),
        ("SELECT * FROM t WHERE a LIKE '%$1:value%'", "safe"),
        ("SELECT replace(copy, 'a', 'b') FROM t WHERE a = $1 AND $2:raw", "safe"),
    ],
)
def test_first_value_is_the_ais(query, expected):
    options = {"queryReplacement": expr("[$json.output, 7]")}
    step = node("postgres", 2.5, operation="executeQuery", query=query, options=options)
    assert verdict("In -> AI -> Step", In=INBOX, AI=agent(), Step=step) == expected


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("SELECT l.t, notes FROM users u, leads l ORDER BY a, b", "users leads"),
        ("SELECT 1 FROM a JOIN b ON f(a.x, y), c", "a b c"),
        ("SELECT 1 FROM (SELECT x, y FROM a) s, b", "a b"),
        ('SELECT 1 FROM [db].[dbo].[A], "public"."B", ONLY c', "a b c"),
        ("SELECT 'from a' FROM /* from b */ c", "c"),
        ("DELETE FROM a USING b, c; TABLE d", "a b c d"),
        ("INSERT INTO a (x, y) VALUES (1, 2), (3, 4)", "a"),
        ("SELECT 1 FROM a, {{ x }}", "a {{ x }}"),
    ],
)
def test_tables(query, expected):
    assert " ".join(tables_in(query)) == expected
