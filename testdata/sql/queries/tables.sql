-- Small tables with NULLs and repeated keys; e is empty.
CREATE TABLE a WITH (table_type = '$FORMAT') AS SELECT id, CAST(k AS integer) AS k, CAST(v AS bigint) AS v, CAST(s AS varchar) AS s FROM (VALUES (1, 1, 10, 'x'), (2, 1, 20, 'y'), (3, 2, NULL, 'x'), (4, NULL, 5, NULL), (5, 3, 10, 'zz'), (6, 4, 0, 'y'), (7, NULL, NULL, 'xy')) t (id, k, v, s);
CREATE TABLE b WITH (table_type = '$FORMAT') AS SELECT id, CAST(k AS bigint) AS k, CAST(v AS integer) AS v, CAST(s AS varchar) AS s FROM (VALUES (1, 1, 10, 'x'), (2, 2, 7, 'y'), (3, 2, 20, NULL), (4, NULL, 5, 'x'), (5, 5, NULL, 'zz'), (6, 1, 10, 'w')) t (id, k, v, s);
CREATE TABLE c WITH (table_type = '$FORMAT') AS SELECT id, k, v, CAST(s AS varchar) AS s FROM (VALUES (1, 1, 1, 'x'), (2, 3, 10, 'x'), (3, 3, 20, 'y'), (4, 5, 2, 'zz')) t (id, k, v, s);
CREATE TABLE e WITH (table_type = '$FORMAT') AS SELECT id, k, v, CAST(s AS varchar) AS s FROM (VALUES (1, 1, 1, 'x')) t (id, k, v, s) WHERE id = 0;
