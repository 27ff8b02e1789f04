-- A change feed shows what MERGE and an upsert updated as updates, as Delta's protocol defines them.

CREATE TABLE t (id bigint PRIMARY KEY, n integer) WITH (change_data_feed_enabled = true);
INSERT INTO t VALUES (1, 1), (2, 2), (3, 3);
MERGE INTO t USING (VALUES (1, 10), (2, NULL), (4, 40)) s (id, n) ON t.id = s.id
WHEN MATCHED AND s.n IS NULL THEN DELETE WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *;
INSERT INTO t VALUES (3, 30), (5, 50) ON CONFLICT (id) DO UPDATE SET n = excluded.n;
SELECT _commit_version, _change_type, id, n FROM TABLE(table_changes('', 't', 1));
> spec: bigint, varchar, bigint, integer
[2, "update_preimage", 1, 1]
[2, "update_postimage", 1, 10]
[2, "delete", 2, 2]
[2, "insert", 4, 40]
[3, "update_preimage", 3, 3]
[3, "update_postimage", 3, 30]
[3, "insert", 5, 50]
