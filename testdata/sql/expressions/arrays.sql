-- Arrays, maps and lambdas

SELECT ARRAY[];
> trino: array(unknown)
[[]]
SELECT ARRAY[1, NULL, 2.5];
> trino: array(decimal(11,1))
[[1.0,null,2.5]]
SELECT ARRAY[ARRAY[1], ARRAY[]];
> trino: array(array(integer))
[[[1],[]]]
SELECT ARRAY['a', 'bc'];
> trino: array(varchar)
[["a","bc"]]
SELECT ARRAY[1] || ARRAY[2.5];
> trino: array(decimal(11,1))
[[1.0,2.5]]
SELECT ARRAY[1] || 2;
> trino: array(integer)
[[1,2]]
SELECT 0 || ARRAY[1];
> trino: array(integer)
[[0,1]]
SELECT ARRAY[ARRAY[1]] || ARRAY[2];
> trino: array(array(integer))
[[[1],[2]]]
SELECT concat(ARRAY[1], ARRAY[], ARRAY[3]);
> trino: array(integer)
[[1,3]]
SELECT ROW(1, 'a')[2];
> trino: varchar
["a"]
SELECT CAST(ROW(1, 2) AS row(a integer, b integer)).b;
> trino: integer
[2]

SELECT ARRAY[1, 2][0];
> trino refuses
SELECT ARRAY[1, 2][2];
> trino: integer
[2]
SELECT ARRAY[1, 2][3];
> trino refuses
SELECT ARRAY[1, 2][-1];
> trino refuses
SELECT ARRAY[1, 2][NULL];
> trino: integer
[null]
SELECT MAP(ARRAY[2], ARRAY['a'])[0];
> trino refuses
SELECT MAP(ARRAY[2], ARRAY['a'])[2];
> trino: varchar
["a"]
SELECT MAP(ARRAY[2], ARRAY['a'])[3];
> trino refuses
SELECT MAP(ARRAY[2], ARRAY['a'])[-1];
> trino refuses
SELECT MAP(ARRAY[2], ARRAY['a'])[NULL];
> trino: varchar
[null]

SELECT element_at(ARRAY[1, 2], 0);
> trino refuses
SELECT element_at(ARRAY[1, 2], 2);
> trino: integer
[2]
SELECT element_at(ARRAY[1, 2], 3);
> trino: integer
[null]
SELECT element_at(ARRAY[1, 2], -1);
> trino: integer
[2]
SELECT element_at(ARRAY[1, 2], -3);
> trino: integer
[null]
SELECT element_at(MAP(ARRAY[2], ARRAY['a']), 0);
> trino: varchar
[null]
SELECT element_at(MAP(ARRAY[2], ARRAY['a']), 2);
> trino: varchar
["a"]
SELECT element_at(MAP(ARRAY[2], ARRAY['a']), 3);
> trino: varchar
[null]
SELECT element_at(MAP(ARRAY[2], ARRAY['a']), -1);
> trino: varchar
[null]
SELECT element_at(MAP(ARRAY[2], ARRAY['a']), -3);
> trino: varchar
[null]

SELECT cardinality(ARRAY[3, 1, 3]);
> trino: bigint
[3]
SELECT cardinality(ARRAY['b', NULL, 'a', NULL]);
> trino: bigint
[4]
SELECT cardinality(ARRAY[nan(), 1, -1]);
> trino: bigint
[3]
SELECT cardinality(CAST(ARRAY[] AS array(integer)));
> trino: bigint
[0]
SELECT array_min(ARRAY[3, 1, 3]);
> trino: integer
[1]
SELECT array_min(ARRAY['b', NULL, 'a', NULL]);
> trino: varchar
[null]
SELECT array_min(ARRAY[nan(), 1, -1]);
> trino: double
[-1]
SELECT array_min(CAST(ARRAY[] AS array(integer)));
> trino: integer
[null]
SELECT array_max(ARRAY[3, 1, 3]);
> trino: integer
[3]
SELECT array_max(ARRAY['b', NULL, 'a', NULL]);
> trino: varchar
[null]
SELECT array_max(ARRAY[nan(), 1, -1]);
> trino: double
[1]
SELECT array_max(CAST(ARRAY[] AS array(integer)));
> trino: integer
[null]
SELECT array_sort(ARRAY[3, 1, 3]);
> trino: array(integer)
[[1,3,3]]
SELECT array_sort(ARRAY['b', NULL, 'a', NULL]);
> trino: array(varchar)
[["a","b",null,null]]
SELECT array_sort(ARRAY[nan(), 1, -1]);
> trino: array(double)
[[-1,1,"NaN"]]
SELECT array_sort(CAST(ARRAY[] AS array(integer)));
> trino: array(integer)
[[]]
SELECT array_distinct(ARRAY[3, 1, 3]);
> trino: array(integer)
[[3,1]]
SELECT array_distinct(ARRAY['b', NULL, 'a', NULL]);
> trino: array(varchar)
[["b",null,"a"]]
SELECT array_distinct(ARRAY[nan(), 1, -1]);
> trino: array(double)
[["NaN",1,-1]]
SELECT array_distinct(CAST(ARRAY[] AS array(integer)));
> trino: array(integer)
[[]]
SELECT reverse(ARRAY[3, 1, 3]);
> trino: array(integer)
[[3,1,3]]
SELECT reverse(ARRAY['b', NULL, 'a', NULL]);
> trino: array(varchar)
[[null,"a",null,"b"]]
SELECT reverse(ARRAY[nan(), 1, -1]);
> trino: array(double)
[[-1,1,"NaN"]]
SELECT reverse(CAST(ARRAY[] AS array(integer)));
> trino: array(integer)
[[]]
SELECT array_histogram(ARRAY[3, 1, 3]);
> trino: map(integer, bigint)
[{"1":1,"3":2}]
SELECT array_histogram(ARRAY['b', NULL, 'a', NULL]);
> trino: map(varchar, bigint)
[{"a":1,"b":1}]
SELECT array_histogram(ARRAY[nan(), 1, -1]);
> trino: map(double, bigint)
[{"1":1,"-1":1,"NaN":1}]
SELECT array_histogram(CAST(ARRAY[] AS array(integer)));
> trino: map(integer, bigint)
[{}]

SELECT contains(ARRAY[1, 2, 1], 1);
> trino: boolean
[true]
SELECT contains(ARRAY[1, 2, 1], 3);
> trino: boolean
[false]
SELECT contains(ARRAY[1, 2, 1], 1.0);
> trino: boolean
[true]
SELECT contains(ARRAY[1, 2, 1], NULL);
> trino: boolean
[null]
SELECT contains(ARRAY[NULL, 1], 1);
> trino: boolean
[true]
SELECT contains(ARRAY[NULL, 1], 3);
> trino: boolean
[null]
SELECT contains(ARRAY[NULL, 1], 1.0);
> trino: boolean
[true]
SELECT contains(ARRAY[NULL, 1], NULL);
> trino: boolean
[null]
SELECT array_position(ARRAY[1, 2, 1], 1);
> trino: bigint
[1]
SELECT array_position(ARRAY[1, 2, 1], 3);
> trino: bigint
[0]
SELECT array_position(ARRAY[1, 2, 1], 1.0);
> trino: bigint
[1]
SELECT array_position(ARRAY[1, 2, 1], NULL);
> trino: bigint
[null]
SELECT array_position(ARRAY[NULL, 1], 1);
> trino: bigint
[2]
SELECT array_position(ARRAY[NULL, 1], 3);
> trino: bigint
[0]
SELECT array_position(ARRAY[NULL, 1], 1.0);
> trino: bigint
[2]
SELECT array_position(ARRAY[NULL, 1], NULL);
> trino: bigint
[null]
SELECT array_remove(ARRAY[1, 2, 1], 1);
> trino: array(integer)
[[2]]
SELECT array_remove(ARRAY[1, 2, 1], 3);
> trino: array(integer)
[[1,2,1]]
SELECT array_remove(ARRAY[1, 2, 1], 1.0);
> trino: array(decimal(11,1))
[[2.0]]
SELECT array_remove(ARRAY[1, 2, 1], NULL);
> trino: array(integer)
[null]
SELECT array_remove(ARRAY[NULL, 1], 1);
> trino: array(integer)
[[null]]
SELECT array_remove(ARRAY[NULL, 1], 3);
> trino: array(integer)
[[null,1]]
SELECT array_remove(ARRAY[NULL, 1], 1.0);
> trino: array(decimal(11,1))
[[null]]
SELECT array_remove(ARRAY[NULL, 1], NULL);
> trino: array(integer)
[null]

SELECT array_union(ARRAY[3, 1, 2, 1], ARRAY[1, 2]);
> trino: array(integer)
[[3,1,2]]
SELECT array_union(ARRAY[3, 1, 2, 1], ARRAY[4, NULL, 2, 3, 7]);
> trino: array(integer)
[[3,1,2,4,null,7]]
SELECT array_union(ARRAY[3, 1, 2, 1], CAST(ARRAY[] AS array(integer)));
> trino: array(integer)
[[3,1,2]]
SELECT array_union(ARRAY[NULL, 5], ARRAY[1, 2]);
> trino: array(integer)
[[null,5,1,2]]
SELECT array_union(ARRAY[NULL, 5], ARRAY[4, NULL, 2, 3, 7]);
> trino: array(integer)
[[null,5,4,2,3,7]]
SELECT array_union(ARRAY[NULL, 5], CAST(ARRAY[] AS array(integer)));
> trino: array(integer)
[[null,5]]
SELECT array_intersect(ARRAY[3, 1, 2, 1], ARRAY[1, 2]);
> trino: array(integer)
[[1,2]]
SELECT array_intersect(ARRAY[3, 1, 2, 1], ARRAY[4, NULL, 2, 3, 7]);
> trino: array(integer)
[[2,3]]
SELECT array_intersect(ARRAY[3, 1, 2, 1], CAST(ARRAY[] AS array(integer)));
> trino: array(integer)
[[]]
SELECT array_intersect(ARRAY[NULL, 5], ARRAY[1, 2]);
> trino: array(integer)
[[]]
SELECT array_intersect(ARRAY[NULL, 5], ARRAY[4, NULL, 2, 3, 7]);
> trino: array(integer)
[[null]]
SELECT array_intersect(ARRAY[NULL, 5], CAST(ARRAY[] AS array(integer)));
> trino: array(integer)
[[]]
SELECT array_except(ARRAY[3, 1, 2, 1], ARRAY[1, 2]);
> trino: array(integer)
[[3]]
SELECT array_except(ARRAY[3, 1, 2, 1], ARRAY[4, NULL, 2, 3, 7]);
> trino: array(integer)
[[1]]
-- Trino's manual says without duplicates, and 434 keeps them.
SELECT array_except(ARRAY[3, 1, 2, 1], CAST(ARRAY[] AS array(integer)));
> spec: array(integer)
[[3,1,2]]
SELECT array_except(ARRAY[NULL, 5], ARRAY[1, 2]);
> trino: array(integer)
[[null,5]]
SELECT array_except(ARRAY[NULL, 5], ARRAY[4, NULL, 2, 3, 7]);
> trino: array(integer)
[[5]]
SELECT array_except(ARRAY[NULL, 5], CAST(ARRAY[] AS array(integer)));
> trino: array(integer)
[[null,5]]
SELECT arrays_overlap(ARRAY[3, 1, 2, 1], ARRAY[1, 2]);
> trino: boolean
[true]
SELECT arrays_overlap(ARRAY[3, 1, 2, 1], ARRAY[4, NULL, 2, 3, 7]);
> trino: boolean
[true]
SELECT arrays_overlap(ARRAY[3, 1, 2, 1], CAST(ARRAY[] AS array(integer)));
> trino: boolean
[false]
SELECT arrays_overlap(ARRAY[NULL, 5], ARRAY[1, 2]);
> trino: boolean
[null]
SELECT arrays_overlap(ARRAY[NULL, 5], ARRAY[4, NULL, 2, 3, 7]);
> trino: boolean
[null]
SELECT arrays_overlap(ARRAY[NULL, 5], CAST(ARRAY[] AS array(integer)));
> trino: boolean
[false]
SELECT contains_sequence(ARRAY[3, 1, 2, 1], ARRAY[1, 2]);
> trino: boolean
[true]
SELECT contains_sequence(ARRAY[3, 1, 2, 1], ARRAY[4, NULL, 2, 3, 7]);
> trino: boolean
[false]
SELECT contains_sequence(ARRAY[3, 1, 2, 1], CAST(ARRAY[] AS array(integer)));
> trino: boolean
[true]
SELECT contains_sequence(ARRAY[NULL, 5], ARRAY[1, 2]);
> trino: boolean
[false]
SELECT contains_sequence(ARRAY[NULL, 5], ARRAY[4, NULL, 2, 3, 7]);
> trino: boolean
[false]
SELECT contains_sequence(ARRAY[NULL, 5], CAST(ARRAY[] AS array(integer)));
> trino: boolean
[true]
SELECT zip(ARRAY[3, 1, 2, 1], ARRAY[1, 2]);
> trino: array(row(integer, integer))
[[{"field0":3,"field1":1},{"field0":1,"field1":2},{"field0":2,"field1":null},{"field0":1,"field1":null}]]
SELECT zip(ARRAY[3, 1, 2, 1], ARRAY[4, NULL, 2, 3, 7]);
> trino: array(row(integer, integer))
[[{"field0":3,"field1":4},{"field0":1,"field1":null},{"field0":2,"field1":2},{"field0":1,"field1":3},{"field0":null,"field1":7}]]
SELECT zip(ARRAY[3, 1, 2, 1], CAST(ARRAY[] AS array(integer)));
> trino: array(row(integer, integer))
[[{"field0":3,"field1":null},{"field0":1,"field1":null},{"field0":2,"field1":null},{"field0":1,"field1":null}]]
SELECT zip(ARRAY[NULL, 5], ARRAY[1, 2]);
> trino: array(row(integer, integer))
[[{"field0":null,"field1":1},{"field0":5,"field1":2}]]
SELECT zip(ARRAY[NULL, 5], ARRAY[4, NULL, 2, 3, 7]);
> trino: array(row(integer, integer))
[[{"field0":null,"field1":4},{"field0":5,"field1":null},{"field0":null,"field1":2},{"field0":null,"field1":3},{"field0":null,"field1":7}]]
SELECT zip(ARRAY[NULL, 5], CAST(ARRAY[] AS array(integer)));
> trino: array(row(integer, integer))
[[{"field0":null,"field1":null},{"field0":5,"field1":null}]]

SELECT array_join(ARRAY['a', NULL, 'b'], ', ');
> trino: varchar
["a, b"]
SELECT array_join(ARRAY['a', NULL, 'b'], ', ', '?');
> trino: varchar
["a, ?, b"]
SELECT array_join(ARRAY[1, NULL], ', ');
> trino: varchar
["1"]
SELECT array_join(ARRAY[1, NULL], ', ', '?');
> trino: varchar
["1, ?"]
SELECT array_join(ARRAY[1.5e0], ', ');
> trino: varchar
["1.5E0"]
SELECT array_join(ARRAY[1.5e0], ', ', '?');
> trino: varchar
["1.5E0"]
SELECT array_join(ARRAY[DATE '2020-01-01'], ', ');
> trino: varchar
["2020-01-01"]
SELECT array_join(ARRAY[DATE '2020-01-01'], ', ', '?');
> trino: varchar
["2020-01-01"]
SELECT array_join(ARRAY[true], ', ');
> trino: varchar
["true"]
SELECT array_join(ARRAY[true], ', ', '?');
> trino: varchar
["true"]

SELECT slice(ARRAY[1, 2, 3], 0, 0);
> trino refuses
SELECT slice(ARRAY[1, 2, 3], 0, 5);
> trino refuses
SELECT slice(ARRAY[1, 2, 3], 0, -1);
> trino refuses
SELECT slice(ARRAY[1, 2, 3], 2, 0);
> trino: array(integer)
[[]]
SELECT slice(ARRAY[1, 2, 3], 2, 5);
> trino: array(integer)
[[2,3]]
SELECT slice(ARRAY[1, 2, 3], 2, -1);
> trino refuses
SELECT slice(ARRAY[1, 2, 3], -2, 0);
> trino: array(integer)
[[]]
SELECT slice(ARRAY[1, 2, 3], -2, 5);
> trino: array(integer)
[[2,3]]
SELECT slice(ARRAY[1, 2, 3], -2, -1);
> trino refuses
SELECT slice(ARRAY[1, 2, 3], -4, 0);
> trino: array(integer)
[[]]
SELECT slice(ARRAY[1, 2, 3], -4, 5);
> trino: array(integer)
[[]]
SELECT slice(ARRAY[1, 2, 3], -4, -1);
> trino refuses
SELECT slice(ARRAY[1, 2, 3], 4, 0);
> trino: array(integer)
[[]]
SELECT slice(ARRAY[1, 2, 3], 4, 5);
> trino: array(integer)
[[]]
SELECT slice(ARRAY[1, 2, 3], 4, -1);
> trino refuses

SELECT trim_array(ARRAY[1, 2, 3], 0);
> trino: array(integer)
[[1,2,3]]
SELECT trim_array(ARRAY[1, 2, 3], 2);
> trino: array(integer)
[[1]]
SELECT trim_array(ARRAY[1, 2, 3], 4);
> trino refuses
SELECT ngrams(ARRAY[1, 2, 3], 0);
> trino refuses
SELECT ngrams(ARRAY[1, 2, 3], 2);
> trino: array(array(integer))
[[[1,2],[2,3]]]
SELECT ngrams(ARRAY[1, 2, 3], 4);
> trino: array(array(integer))
[[[1,2,3]]]
SELECT combinations(ARRAY[1, 2, 3], 0);
> trino: array(array(integer))
[[[]]]
SELECT combinations(ARRAY[1, 2, 3], 2);
> trino: array(array(integer))
[[[1,2],[1,3],[2,3]]]
SELECT combinations(ARRAY[1, 2, 3], 4);
> trino: array(array(integer))
[[]]

SELECT flatten(ARRAY[ARRAY[1], NULL, ARRAY[2, NULL]]);
> trino: array(integer)
[[1,2,null]]
SELECT repeat('a', 2);
> trino: array(varchar)
[["a","a"]]
SELECT repeat(NULL, 1);
> trino: array(unknown)
[[null]]
SELECT repeat(1, -1);
> trino refuses
SELECT shuffle(ARRAY[1, 1]);
> trino: array(integer)
[[1,1]]
SELECT zip(ARRAY[1], ARRAY['a', 'b'], ARRAY[true]);
> trino: array(row(integer, varchar, boolean))
[[{"field0":1,"field1":"a","field2":true},{"field0":null,"field1":"b","field2":null}]]

SELECT sequence(1, 3);
> trino: array(bigint)
[[1,2,3]]
SELECT sequence(3, 1);
> trino: array(bigint)
[[3,2,1]]
SELECT sequence(1, 10, 4);
> trino: array(bigint)
[[1,5,9]]
SELECT sequence(1, 1, -1);
> trino: array(bigint)
[[1]]
SELECT sequence(1, 2, -1);
> trino refuses
SELECT sequence(1, 2, 0);
> trino refuses
SELECT sequence(1, 1000000);
> trino refuses
SELECT sequence(DATE '2020-01-02', DATE '2019-12-31');
> trino: array(date)
[["2020-01-02T00:00:00Z","2020-01-01T00:00:00Z","2019-12-31T00:00:00Z"]]
SELECT sequence(DATE '2020-01-31', DATE '2020-04-01', INTERVAL '1' MONTH);
> trino: array(date)
[["2020-01-31T00:00:00Z","2020-02-29T00:00:00Z","2020-03-31T00:00:00Z"]]
SELECT sequence(DATE '2020-01-01', DATE '2020-01-02', INTERVAL '1' HOUR);
> trino refuses
SELECT sequence(TIMESTAMP '2020-01-01 00:00:00', TIMESTAMP '2020-01-01 01:00:00', INTERVAL '25' MINUTE);
> trino: array(timestamp(0))
[["2020-01-01T00:00:00Z","2020-01-01T00:25:00Z","2020-01-01T00:50:00Z"]]

SELECT MAP();
> trino: map(unknown, unknown)
[{}]
SELECT MAP(ARRAY[1], ARRAY[]);
> trino refuses
SELECT MAP(ARRAY[1, NULL], ARRAY[1, 2]);
> trino refuses
SELECT map_concat(MAP(ARRAY[1, 2], ARRAY[1, 2]), MAP(ARRAY[2], ARRAY[2.5]));
> trino: map(integer, decimal(11,1))
[{"1":1.0,"2":2.5}]

SELECT map_keys(MAP(ARRAY['b', 'a'], ARRAY[1, NULL]));
> trino: array(varchar)
[["b","a"]]
SELECT map_values(MAP(ARRAY['b', 'a'], ARRAY[1, NULL]));
> trino: array(integer)
[[1,null]]
SELECT map_entries(MAP(ARRAY['b', 'a'], ARRAY[1, NULL]));
> trino: array(row(varchar, integer))
[[{"field0":"b","field1":1},{"field0":"a","field1":null}]]
SELECT cardinality(MAP(ARRAY['b', 'a'], ARRAY[1, NULL]));
> trino: bigint
[2]

SELECT map_from_entries(ARRAY[(1, 'a'), (2, NULL)]);
> trino: map(integer, varchar)
[{"1":"a","2":null}]
SELECT map_from_entries(ARRAY[(1, 'a'), (2, 'b'), (1, 'c')]);
> trino refuses
SELECT map_from_entries(ARRAY[(1, 'a'), NULL]);
> trino refuses
SELECT multimap_from_entries(ARRAY[(1, 'a'), (2, NULL)]);
> trino: map(integer, array(varchar))
[{"1":["a"],"2":[null]}]
SELECT multimap_from_entries(ARRAY[(1, 'a'), (2, 'b'), (1, 'c')]);
> trino: map(integer, array(varchar))
[{"1":["a","c"],"2":["b"]}]
SELECT multimap_from_entries(ARRAY[(1, 'a'), NULL]);
> trino refuses

SELECT transform(ARRAY[1, 2], x -> x > 1);
> trino: array(boolean)
[[false,true]]
SELECT transform(ARRAY[1, NULL], x -> x > 1);
> trino: array(boolean)
[[false,null]]
SELECT transform(ARRAY[2, NULL], x -> x > 1);
> trino: array(boolean)
[[true,null]]
SELECT transform(CAST(ARRAY[] AS array(integer)), x -> x > 1);
> trino: array(boolean)
[[]]
SELECT transform(CAST(NULL AS array(integer)), x -> x > 1);
> trino: array(boolean)
[null]
SELECT filter(ARRAY[1, 2], x -> x > 1);
> trino: array(integer)
[[2]]
SELECT filter(ARRAY[1, NULL], x -> x > 1);
> trino: array(integer)
[[]]
SELECT filter(ARRAY[2, NULL], x -> x > 1);
> trino: array(integer)
[[2]]
SELECT filter(CAST(ARRAY[] AS array(integer)), x -> x > 1);
> trino: array(integer)
[[]]
SELECT filter(CAST(NULL AS array(integer)), x -> x > 1);
> trino: array(integer)
[null]
SELECT any_match(ARRAY[1, 2], x -> x > 1);
> trino: boolean
[true]
SELECT any_match(ARRAY[1, NULL], x -> x > 1);
> trino: boolean
[null]
SELECT any_match(ARRAY[2, NULL], x -> x > 1);
> trino: boolean
[true]
SELECT any_match(CAST(ARRAY[] AS array(integer)), x -> x > 1);
> trino: boolean
[false]
SELECT any_match(CAST(NULL AS array(integer)), x -> x > 1);
> trino: boolean
[null]
SELECT all_match(ARRAY[1, 2], x -> x > 1);
> trino: boolean
[false]
SELECT all_match(ARRAY[1, NULL], x -> x > 1);
> trino: boolean
[false]
SELECT all_match(ARRAY[2, NULL], x -> x > 1);
> trino: boolean
[null]
SELECT all_match(CAST(ARRAY[] AS array(integer)), x -> x > 1);
> trino: boolean
[true]
SELECT all_match(CAST(NULL AS array(integer)), x -> x > 1);
> trino: boolean
[null]
SELECT none_match(ARRAY[1, 2], x -> x > 1);
> trino: boolean
[false]
SELECT none_match(ARRAY[1, NULL], x -> x > 1);
> trino: boolean
[null]
SELECT none_match(ARRAY[2, NULL], x -> x > 1);
> trino: boolean
[false]
SELECT none_match(CAST(ARRAY[] AS array(integer)), x -> x > 1);
> trino: boolean
[true]
SELECT none_match(CAST(NULL AS array(integer)), x -> x > 1);
> trino: boolean
[null]

SELECT transform(ARRAY[ARRAY[1, 2], NULL, ARRAY[3]], a -> transform(a, x -> x + cardinality(a)));
> trino: array(array(bigint))
[[[3,4],null,[4]]]
SELECT transform(ARRAY[ARRAY[1, 2], NULL, ARRAY[3]], a -> filter(a, a -> a > 1));
> trino: array(array(integer))
[[[2],null,[3]]]
SELECT transform(ARRAY[ARRAY[1, 2], NULL, ARRAY[3]], a -> reduce(a, 0, (s, x) -> s + x * a[1], s -> s));
> trino: array(integer)
[[3,null,9]]
SELECT transform(ARRAY[ARRAY[1, 2], NULL, ARRAY[3]], a -> try(a[2]));
> trino: array(integer)
[[2,null,null]]

SELECT reduce(ARRAY[1, 2, 3], 0, (s, x) -> s + x, s -> s * 2);
> trino: integer
[12]
SELECT reduce(ARRAY[1, 2, 3], 0e0, (s, x) -> s + x, s -> s * 2);
> trino: double
[12]
SELECT reduce(ARRAY[1, NULL], 0, (s, x) -> s + x, s -> s * 2);
> trino: integer
[null]
SELECT reduce(ARRAY[1, NULL], 0e0, (s, x) -> s + x, s -> s * 2);
> trino: double
[null]
SELECT reduce(ARRAY[BIGINT '5'], 0, (s, x) -> s + x, s -> s * 2);
> trino: bigint
[10]
SELECT reduce(ARRAY[BIGINT '5'], 0e0, (s, x) -> s + x, s -> s * 2);
> trino: double
[10]
SELECT reduce(CAST(ARRAY[] AS array(integer)), 0, (s, x) -> s + x, s -> s * 2);
> trino: integer
[0]
SELECT reduce(CAST(ARRAY[] AS array(integer)), 0e0, (s, x) -> s + x, s -> s * 2);
> trino: double
[0]

SELECT reduce(ARRAY['a', 'b'], '', (s, x) -> x || s, s -> s);
> trino: varchar
["ba"]

SELECT zip_with(ARRAY[1, 2], ARRAY['a'], (x, y) -> ROW(y, x));
> trino: array(row(varchar, integer))
[[{"field0":"a","field1":1},{"field0":null,"field1":2}]]

SELECT array_sort(ARRAY[1, 3, 2], (a, b) -> if(a < b, 1, if(a = b, 0, -1)));
> trino: array(integer)
[[3,2,1]]
SELECT array_sort(ARRAY[1, 3, 2], (a, b) -> 5);
> trino refuses

SELECT map_filter(MAP(ARRAY[1, 2], ARRAY[5, NULL]), (k, v) -> k > 1);
> trino: map(integer, integer)
[{"2":null}]
SELECT map_filter(MAP(ARRAY[1, 2], ARRAY[5, NULL]), (k, v) -> v > 1);
> trino: map(integer, integer)
[{"1":5}]
SELECT map_filter(MAP(ARRAY[1, 2], ARRAY[5, NULL]), (k, v) -> true);
> trino: map(integer, integer)
[{"1":5,"2":null}]
SELECT transform_keys(MAP(ARRAY[1, 2], ARRAY[5, NULL]), (k, v) -> k > 1);
> trino: map(boolean, integer)
[{"false":5,"true":null}]
SELECT transform_keys(MAP(ARRAY[1, 2], ARRAY[5, NULL]), (k, v) -> v > 1);
> trino refuses
SELECT transform_keys(MAP(ARRAY[1, 2], ARRAY[5, NULL]), (k, v) -> true);
> trino refuses
SELECT transform_values(MAP(ARRAY[1, 2], ARRAY[5, NULL]), (k, v) -> k > 1);
> trino: map(integer, boolean)
[{"1":false,"2":true}]
SELECT transform_values(MAP(ARRAY[1, 2], ARRAY[5, NULL]), (k, v) -> v > 1);
> trino: map(integer, boolean)
[{"1":true,"2":null}]
SELECT transform_values(MAP(ARRAY[1, 2], ARRAY[5, NULL]), (k, v) -> true);
> trino: map(integer, boolean)
[{"1":true,"2":true}]

SELECT map_zip_with(MAP(ARRAY[1, 2], ARRAY['a', 'b']), MAP(ARRAY[2, 3], ARRAY[5, 6]), (k, a, b) -> ROW(k, a, b));
> trino: map(integer, row(integer, varchar, integer))
[{"1":{"field0":1,"field1":"a","field2":null},"2":{"field0":2,"field1":"b","field2":5},"3":{"field0":3,"field1":null,"field2":6}}]
