-- JSON

SELECT json_parse('{"b": [1.50, 1e2, -0], "a": {"d": null, "c": "\u00e9\n\/"}}');
> trino: json
["{\"a\":{\"c\":\"é\\n/\",\"d\":null},\"b\":[1.5,100.0,0]}"]
SELECT json_parse(' 1 ');
> trino: json
["1"]
SELECT json_parse('"a"');
> trino: json
["\"a\""]
SELECT json_parse('1 2');
> trino refuses
SELECT json_parse('[1,]');
> trino refuses
SELECT json_parse('');
> trino refuses
SELECT json_parse('{"a": 1, "a": 2}');
> trino: json
["{\"a\":2}"]
SELECT json_parse('100000000000000000000');
> trino: json
["100000000000000000000"]

SELECT json_extract('{"z": 1.50, "a": [1, {"b c": "x\"y"}, null], "t": true, "0": {"y": 1, "x": 2}}', '$');
> trino: json
["{\"z\":1.5,\"a\":[1,{\"b c\":\"x\\\"y\"},null],\"t\":true,\"0\":{\"y\":1,\"x\":2}}"]
SELECT json_extract('{"z": 1.50, "a": [1, {"b c": "x\"y"}, null], "t": true, "0": {"y": 1, "x": 2}}', '$.z');
> trino: json
["1.5"]
SELECT json_extract('{"z": 1.50, "a": [1, {"b c": "x\"y"}, null], "t": true, "0": {"y": 1, "x": 2}}', '$.a');
> trino: json
["[1,{\"b c\":\"x\\\"y\"},null]"]
SELECT json_extract('{"z": 1.50, "a": [1, {"b c": "x\"y"}, null], "t": true, "0": {"y": 1, "x": 2}}', '$.a[1]["b c"]');
> trino: json
["\"x\\\"y\""]
SELECT json_extract('{"z": 1.50, "a": [1, {"b c": "x\"y"}, null], "t": true, "0": {"y": 1, "x": 2}}', '$.a[2]');
> trino: json
["null"]
SELECT json_extract('{"z": 1.50, "a": [1, {"b c": "x\"y"}, null], "t": true, "0": {"y": 1, "x": 2}}', '$.a[9]');
> trino: json
[null]
SELECT json_extract('{"z": 1.50, "a": [1, {"b c": "x\"y"}, null], "t": true, "0": {"y": 1, "x": 2}}', '$.a.1');
> trino: json
["{\"b c\":\"x\\\"y\"}"]
SELECT json_extract('{"z": 1.50, "a": [1, {"b c": "x\"y"}, null], "t": true, "0": {"y": 1, "x": 2}}', '$[0]');
> trino: json
["{\"y\":1,\"x\":2}"]
SELECT json_extract('{"z": 1.50, "a": [1, {"b c": "x\"y"}, null], "t": true, "0": {"y": 1, "x": 2}}', '$.t.x');
> trino: json
[null]
SELECT json_extract('{"z": 1.50, "a": [1, {"b c": "x\"y"}, null], "t": true, "0": {"y": 1, "x": 2}}', '$[t]');
> trino: json
["true"]
SELECT json_extract('{"z": 1.50, "a": [1, {"b c": "x\"y"}, null], "t": true, "0": {"y": 1, "x": 2}}', 'a');
> trino refuses
SELECT json_extract_scalar('{"z": 1.50, "a": [1, {"b c": "x\"y"}, null], "t": true, "0": {"y": 1, "x": 2}}', '$');
> trino: varchar
[null]
SELECT json_extract_scalar('{"z": 1.50, "a": [1, {"b c": "x\"y"}, null], "t": true, "0": {"y": 1, "x": 2}}', '$.z');
> trino: varchar
["1.50"]
SELECT json_extract_scalar('{"z": 1.50, "a": [1, {"b c": "x\"y"}, null], "t": true, "0": {"y": 1, "x": 2}}', '$.a');
> trino: varchar
[null]
SELECT json_extract_scalar('{"z": 1.50, "a": [1, {"b c": "x\"y"}, null], "t": true, "0": {"y": 1, "x": 2}}', '$.a[1]["b c"]');
> trino: varchar
["x\"y"]
SELECT json_extract_scalar('{"z": 1.50, "a": [1, {"b c": "x\"y"}, null], "t": true, "0": {"y": 1, "x": 2}}', '$.a[2]');
> trino: varchar
[null]
SELECT json_extract_scalar('{"z": 1.50, "a": [1, {"b c": "x\"y"}, null], "t": true, "0": {"y": 1, "x": 2}}', '$.a[9]');
> trino: varchar
[null]
SELECT json_extract_scalar('{"z": 1.50, "a": [1, {"b c": "x\"y"}, null], "t": true, "0": {"y": 1, "x": 2}}', '$.a.1');
> trino: varchar
[null]
SELECT json_extract_scalar('{"z": 1.50, "a": [1, {"b c": "x\"y"}, null], "t": true, "0": {"y": 1, "x": 2}}', '$[0]');
> trino: varchar
[null]
SELECT json_extract_scalar('{"z": 1.50, "a": [1, {"b c": "x\"y"}, null], "t": true, "0": {"y": 1, "x": 2}}', '$.t.x');
> trino: varchar
[null]
SELECT json_extract_scalar('{"z": 1.50, "a": [1, {"b c": "x\"y"}, null], "t": true, "0": {"y": 1, "x": 2}}', '$[t]');
> trino: varchar
["true"]
SELECT json_extract_scalar('{"z": 1.50, "a": [1, {"b c": "x\"y"}, null], "t": true, "0": {"y": 1, "x": 2}}', 'a');
> trino refuses
SELECT json_size('{"z": 1.50, "a": [1, {"b c": "x\"y"}, null], "t": true, "0": {"y": 1, "x": 2}}', '$');
> trino: bigint
[4]
SELECT json_size('{"z": 1.50, "a": [1, {"b c": "x\"y"}, null], "t": true, "0": {"y": 1, "x": 2}}', '$.z');
> trino: bigint
[0]
SELECT json_size('{"z": 1.50, "a": [1, {"b c": "x\"y"}, null], "t": true, "0": {"y": 1, "x": 2}}', '$.a');
> trino: bigint
[3]
SELECT json_size('{"z": 1.50, "a": [1, {"b c": "x\"y"}, null], "t": true, "0": {"y": 1, "x": 2}}', '$.a[1]["b c"]');
> trino: bigint
[0]
SELECT json_size('{"z": 1.50, "a": [1, {"b c": "x\"y"}, null], "t": true, "0": {"y": 1, "x": 2}}', '$.a[2]');
> trino: bigint
[0]
SELECT json_size('{"z": 1.50, "a": [1, {"b c": "x\"y"}, null], "t": true, "0": {"y": 1, "x": 2}}', '$.a[9]');
> trino: bigint
[null]
SELECT json_size('{"z": 1.50, "a": [1, {"b c": "x\"y"}, null], "t": true, "0": {"y": 1, "x": 2}}', '$.a.1');
> trino: bigint
[1]
SELECT json_size('{"z": 1.50, "a": [1, {"b c": "x\"y"}, null], "t": true, "0": {"y": 1, "x": 2}}', '$[0]');
> trino: bigint
[2]
SELECT json_size('{"z": 1.50, "a": [1, {"b c": "x\"y"}, null], "t": true, "0": {"y": 1, "x": 2}}', '$.t.x');
> trino: bigint
[null]
SELECT json_size('{"z": 1.50, "a": [1, {"b c": "x\"y"}, null], "t": true, "0": {"y": 1, "x": 2}}', '$[t]');
> trino: bigint
[0]
SELECT json_size('{"z": 1.50, "a": [1, {"b c": "x\"y"}, null], "t": true, "0": {"y": 1, "x": 2}}', 'a');
> trino refuses

SELECT json_extract('{"a": 1, oops', '$.a');
> trino: json
["1"]
SELECT json_extract('nope', '$.a');
> trino: json
[null]
SELECT json_extract(JSON '{"a": "b"}', '$.a');
> trino: json
["\"b\""]
SELECT json_extract_scalar('{"a": 1, oops', '$.a');
> trino: varchar
["1"]
SELECT json_extract_scalar('nope', '$.a');
> trino: varchar
[null]
SELECT json_extract_scalar(JSON '{"a": "b"}', '$.a');
> trino: varchar
["b"]
SELECT json_size('{"a": 1, oops', '$.a');
> trino: bigint
[0]
SELECT json_size('nope', '$.a');
> trino: bigint
[null]
SELECT json_size(JSON '{"a": "b"}', '$.a');
> trino: bigint
[0]

SELECT json_array_length('[1, [2, 3]]');
> trino: bigint
[2]
SELECT json_array_length('[]');
> trino: bigint
[0]
SELECT json_array_length('{}');
> trino: bigint
[null]
SELECT json_array_length('1');
> trino: bigint
[null]
SELECT json_array_length('null');
> trino: bigint
[null]
SELECT json_array_length('[1');
> trino: bigint
[null]
SELECT is_json_scalar('[1, [2, 3]]');
> trino: boolean
[false]
SELECT is_json_scalar('[]');
> trino: boolean
[false]
SELECT is_json_scalar('{}');
> trino: boolean
[false]
SELECT is_json_scalar('1');
> trino: boolean
[true]
SELECT is_json_scalar('null');
> trino: boolean
[true]
SELECT is_json_scalar('[1');
> trino refuses

SELECT json_array_contains('[1, 2.5, "a", true, [3]]', 1);
> trino: boolean
[true]
SELECT json_array_contains('[1, 2.5, "a", true, [3]]', 3);
> trino: boolean
[false]
SELECT json_array_contains('[1, 2.5, "a", true, [3]]', 2.5);
> trino: boolean
[true]
SELECT json_array_contains('[1, 2.5, "a", true, [3]]', 1e0);
> trino: boolean
[false]
SELECT json_array_contains('[1, 2.5, "a", true, [3]]', 'a');
> trino: boolean
[true]
SELECT json_array_contains('[1, 2.5, "a", true, [3]]', true);
> trino: boolean
[true]
SELECT json_array_contains('[1, 2.5, "a", true, [3]]', false);
> trino: boolean
[false]
SELECT json_array_contains('{}', 1);
> trino: boolean
[null]
SELECT json_array_contains('{}', 3);
> trino: boolean
[null]
SELECT json_array_contains('{}', 2.5);
> trino: boolean
[null]
SELECT json_array_contains('{}', 1e0);
> trino: boolean
[null]
SELECT json_array_contains('{}', 'a');
> trino: boolean
[null]
SELECT json_array_contains('{}', true);
> trino: boolean
[null]
SELECT json_array_contains('{}', false);
> trino: boolean
[null]

SELECT json_array_get('[1, [2], null, {"a": 1}]', 0);
> trino: json
["1"]
SELECT json_array_get('[1, [2], null, {"a": 1}]', 1);
> trino: json
["[2]"]
SELECT json_array_get('[1, [2], null, {"a": 1}]', 2);
> trino: json
[null]
SELECT json_array_get('[1, [2], null, {"a": 1}]', -1);
> trino: json
["{\"a\":1}"]
SELECT json_array_get('[1, [2], null, {"a": 1}]', 4);
> trino: json
[null]

SELECT json_exists('{"a": [{"b": 1.5}, {"b": "x"}], "c": [7], "d": null, "e": true}', 'lax $.a[1].b');
> trino: boolean
[true]
SELECT json_exists('{"a": [{"b": 1.5}, {"b": "x"}], "c": [7], "d": null, "e": true}', 'lax $.a[0].b');
> trino: boolean
[true]
SELECT json_exists('{"a": [{"b": 1.5}, {"b": "x"}], "c": [7], "d": null, "e": true}', 'lax $.a.b');
> trino: boolean
[true]
SELECT json_exists('{"a": [{"b": 1.5}, {"b": "x"}], "c": [7], "d": null, "e": true}', 'strict $.a.b');
> trino: boolean
[false]
SELECT json_exists('{"a": [{"b": 1.5}, {"b": "x"}], "c": [7], "d": null, "e": true}', 'lax $.c');
> trino: boolean
[true]
SELECT json_exists('{"a": [{"b": 1.5}, {"b": "x"}], "c": [7], "d": null, "e": true}', 'lax $.c[*]');
> trino: boolean
[true]
SELECT json_exists('{"a": [{"b": 1.5}, {"b": "x"}], "c": [7], "d": null, "e": true}', 'lax $.e[0]');
> trino: boolean
[true]
SELECT json_exists('{"a": [{"b": 1.5}, {"b": "x"}], "c": [7], "d": null, "e": true}', 'strict $.z');
> trino: boolean
[false]
SELECT json_exists('{"a": [{"b": 1.5}, {"b": "x"}], "c": [7], "d": null, "e": true}', 'lax $.d');
> trino: boolean
[true]
SELECT json_exists('{"a": [{"b": 1.5}, {"b": "x"}], "c": [7], "d": null, "e": true}', 'lax $.a[last].b');
> trino: boolean
[true]
SELECT json_exists('{"a": [{"b": 1.5}, {"b": "x"}], "c": [7], "d": null, "e": true}', 'lax $."e"');
> trino: boolean
[true]
SELECT json_value('{"a": [{"b": 1.5}, {"b": "x"}], "c": [7], "d": null, "e": true}', 'lax $.a[1].b');
> trino: varchar
["x"]
SELECT json_value('{"a": [{"b": 1.5}, {"b": "x"}], "c": [7], "d": null, "e": true}', 'lax $.a[0].b');
> trino: varchar
["1.5E0"]
SELECT json_value('{"a": [{"b": 1.5}, {"b": "x"}], "c": [7], "d": null, "e": true}', 'lax $.a.b');
> trino: varchar
[null]
SELECT json_value('{"a": [{"b": 1.5}, {"b": "x"}], "c": [7], "d": null, "e": true}', 'strict $.a.b');
> trino: varchar
[null]
SELECT json_value('{"a": [{"b": 1.5}, {"b": "x"}], "c": [7], "d": null, "e": true}', 'lax $.c');
> trino: varchar
[null]
SELECT json_value('{"a": [{"b": 1.5}, {"b": "x"}], "c": [7], "d": null, "e": true}', 'lax $.c[*]');
> trino: varchar
["7"]
SELECT json_value('{"a": [{"b": 1.5}, {"b": "x"}], "c": [7], "d": null, "e": true}', 'lax $.e[0]');
> trino: varchar
["true"]
SELECT json_value('{"a": [{"b": 1.5}, {"b": "x"}], "c": [7], "d": null, "e": true}', 'strict $.z');
> trino: varchar
[null]
SELECT json_value('{"a": [{"b": 1.5}, {"b": "x"}], "c": [7], "d": null, "e": true}', 'lax $.d');
> trino: varchar
[null]
SELECT json_value('{"a": [{"b": 1.5}, {"b": "x"}], "c": [7], "d": null, "e": true}', 'lax $.a[last].b');
> trino: varchar
["x"]
SELECT json_value('{"a": [{"b": 1.5}, {"b": "x"}], "c": [7], "d": null, "e": true}', 'lax $."e"');
> trino: varchar
["true"]
SELECT json_query('{"a": [{"b": 1.5}, {"b": "x"}], "c": [7], "d": null, "e": true}', 'lax $.a[1].b');
> trino: varchar
["\"x\""]
SELECT json_query('{"a": [{"b": 1.5}, {"b": "x"}], "c": [7], "d": null, "e": true}', 'lax $.a[0].b');
> trino: varchar
["1.5"]
SELECT json_query('{"a": [{"b": 1.5}, {"b": "x"}], "c": [7], "d": null, "e": true}', 'lax $.a.b');
> trino: varchar
[null]
SELECT json_query('{"a": [{"b": 1.5}, {"b": "x"}], "c": [7], "d": null, "e": true}', 'strict $.a.b');
> trino: varchar
[null]
SELECT json_query('{"a": [{"b": 1.5}, {"b": "x"}], "c": [7], "d": null, "e": true}', 'lax $.c');
> trino: varchar
["[7]"]
SELECT json_query('{"a": [{"b": 1.5}, {"b": "x"}], "c": [7], "d": null, "e": true}', 'lax $.c[*]');
> trino: varchar
["7"]
SELECT json_query('{"a": [{"b": 1.5}, {"b": "x"}], "c": [7], "d": null, "e": true}', 'lax $.e[0]');
> trino: varchar
["true"]
SELECT json_query('{"a": [{"b": 1.5}, {"b": "x"}], "c": [7], "d": null, "e": true}', 'strict $.z');
> trino: varchar
[null]
SELECT json_query('{"a": [{"b": 1.5}, {"b": "x"}], "c": [7], "d": null, "e": true}', 'lax $.d');
> trino: varchar
["null"]
SELECT json_query('{"a": [{"b": 1.5}, {"b": "x"}], "c": [7], "d": null, "e": true}', 'lax $.a[last].b');
> trino: varchar
["\"x\""]
SELECT json_query('{"a": [{"b": 1.5}, {"b": "x"}], "c": [7], "d": null, "e": true}', 'lax $."e"');
> trino: varchar
["true"]
