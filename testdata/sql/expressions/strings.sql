-- Strings

SELECT format('%.3e %g %.3g %g', 1234.5e0, 1234.5e0, 1234.5e0, 0.00001e0);
> trino: varchar
["1.235e+03 1234.50 1.23e+03 1.00000e-05"]

SELECT length(' Ab~* ');
> trino: bigint
[6]
SELECT length('Tymczak');
> trino: bigint
[7]
SELECT length('');
> trino: bigint
[0]
SELECT length(CAST(NULL AS varchar));
> trino: bigint
[null]
SELECT lower(' Ab~* ');
> trino: varchar
[" ab~* "]
SELECT lower('Tymczak');
> trino: varchar
["tymczak"]
SELECT lower('');
> trino: varchar
[""]
SELECT lower(CAST(NULL AS varchar));
> trino: varchar
[null]
SELECT upper(' Ab~* ');
> trino: varchar
[" AB~* "]
SELECT upper('Tymczak');
> trino: varchar
["TYMCZAK"]
SELECT upper('');
> trino: varchar
[""]
SELECT upper(CAST(NULL AS varchar));
> trino: varchar
[null]
SELECT reverse(' Ab~* ');
> trino: varchar
[" *~bA "]
SELECT reverse('Tymczak');
> trino: varchar
["kazcmyT"]
SELECT reverse('');
> trino: varchar
[""]
SELECT reverse(CAST(NULL AS varchar));
> trino: varchar
[null]
SELECT trim(' Ab~* ');
> trino: varchar
["Ab~*"]
SELECT trim('Tymczak');
> trino: varchar
["Tymczak"]
SELECT trim('');
> trino: varchar
[""]
SELECT trim(CAST(NULL AS varchar));
> trino: varchar
[null]
SELECT ltrim(' Ab~* ');
> trino: varchar
["Ab~* "]
SELECT ltrim('Tymczak');
> trino: varchar
["Tymczak"]
SELECT ltrim('');
> trino: varchar
[""]
SELECT ltrim(CAST(NULL AS varchar));
> trino: varchar
[null]
SELECT rtrim(' Ab~* ');
> trino: varchar
[" Ab~*"]
SELECT rtrim('Tymczak');
> trino: varchar
["Tymczak"]
SELECT rtrim('');
> trino: varchar
[""]
SELECT rtrim(CAST(NULL AS varchar));
> trino: varchar
[null]
SELECT soundex(' Ab~* ');
> trino: varchar
["A100"]
SELECT soundex('Tymczak');
> trino: varchar
["T522"]
SELECT soundex('');
> trino: varchar
[""]
SELECT soundex(CAST(NULL AS varchar));
> trino: varchar
[null]
SELECT url_encode(' Ab~* ');
> trino: varchar
["+Ab%7E*+"]
SELECT url_encode('Tymczak');
> trino: varchar
["Tymczak"]
SELECT url_encode('');
> trino: varchar
[""]
SELECT url_encode(CAST(NULL AS varchar));
> trino: varchar
[null]
SELECT to_utf8(' Ab~* ');
> trino: varbinary
["2041627e2a20"]
SELECT to_utf8('Tymczak');
> trino: varbinary
["54796d637a616b"]
SELECT to_utf8('');
> trino: varbinary
[""]
SELECT to_utf8(CAST(NULL AS varchar));
> trino: varbinary
[null]

SELECT length('ÀßİΣ日😀');
> trino: bigint
[6]
SELECT length(CHAR 'Ab  ');
> trino: bigint
[4]
SELECT lower('ÀßİΣ日😀');
> trino: varchar
["àßiσ日😀"]
SELECT lower(CHAR 'Ab  ');
> trino: char(4)
["ab  "]
SELECT upper('ÀßİΣ日😀');
> trino: varchar
["ÀßİΣ日😀"]
SELECT upper(CHAR 'Ab  ');
> trino: char(4)
["AB  "]
SELECT reverse('ÀßİΣ日😀');
> trino: varchar
["😀日ΣİßÀ"]
-- Trino has no overload for CHAR.
SELECT reverse(CHAR 'Ab  ');
> spec: varchar
["  bA"]

SELECT soundex('Ashcraft');
> trino: varchar
["A261"]
SELECT soundex('Pfister');
> trino: varchar
["P236"]
SELECT trim(chr(9) || 'a' || chr(160));
> trino: varchar
["a "]
SELECT trim(BOTH 'xé' FROM 'éxaéx');
> trino: varchar
["a"]
SELECT ltrim('aab', 'a');
> trino: varchar
["b"]
SELECT trim(TRAILING FROM ' a ');
> trino: varchar
[" a"]

SELECT substr('héllo', 0);
> trino: varchar
[""]
SELECT substr('héllo', 0, 0);
> trino: varchar
[""]
SELECT substr('héllo', 0, 2);
> trino: varchar
[""]
SELECT substr('héllo', 0, -1);
> trino: varchar
[""]
SELECT substr('héllo', 0, 99);
> trino: varchar
[""]
SELECT substr('héllo', 2);
> trino: varchar
["éllo"]
SELECT substr('héllo', 2, 0);
> trino: varchar
[""]
SELECT substr('héllo', 2, 2);
> trino: varchar
["él"]
SELECT substr('héllo', 2, -1);
> trino: varchar
[""]
SELECT substr('héllo', 2, 99);
> trino: varchar
["éllo"]
SELECT substr('héllo', -2);
> trino: varchar
["lo"]
SELECT substr('héllo', -2, 0);
> trino: varchar
[""]
SELECT substr('héllo', -2, 2);
> trino: varchar
["lo"]
SELECT substr('héllo', -2, -1);
> trino: varchar
[""]
SELECT substr('héllo', -2, 99);
> trino: varchar
["lo"]
SELECT substr('héllo', -6);
> trino: varchar
[""]
SELECT substr('héllo', -6, 0);
> trino: varchar
[""]
SELECT substr('héllo', -6, 2);
> trino: varchar
[""]
SELECT substr('héllo', -6, -1);
> trino: varchar
[""]
SELECT substr('héllo', -6, 99);
> trino: varchar
[""]
SELECT substr('héllo', 6);
> trino: varchar
[""]
SELECT substr('héllo', 6, 0);
> trino: varchar
[""]
SELECT substr('héllo', 6, 2);
> trino: varchar
[""]
SELECT substr('héllo', 6, -1);
> trino: varchar
[""]
SELECT substr('héllo', 6, 99);
> trino: varchar
[""]

SELECT substring('hello' FROM 2 FOR 2);
> trino: varchar
["el"]
SELECT position('l' IN 'héllo');
> trino: bigint
[3]
SELECT 'a' || 'b';
> trino: varchar
["ab"]
SELECT concat('a', CAST(NULL AS varchar));
> trino: varchar
[null]
SELECT concat_ws('-', 'a', NULL, '');
> trino: varchar
["a-"]
SELECT concat_ws(NULL, 'a');
> trino: varchar
[null]
SELECT concat_ws(',', ARRAY['a', NULL, 'b']);
> trino: varchar
["a,b"]
SELECT 'a' || 1;
> trino refuses

SELECT lpad('hé', 0, 'é.');
> trino: varchar
[""]
SELECT lpad('hé', 0, '');
> trino refuses
SELECT lpad('hé', 1, 'é.');
> trino: varchar
["h"]
SELECT lpad('hé', 1, '');
> trino refuses
SELECT lpad('hé', 7, 'é.');
> trino: varchar
["é.é.éhé"]
SELECT lpad('hé', 7, '');
> trino refuses
SELECT lpad('hé', -1, 'é.');
> trino refuses
SELECT lpad('hé', -1, '');
> trino refuses
SELECT rpad('hé', 0, 'é.');
> trino: varchar
[""]
SELECT rpad('hé', 0, '');
> trino refuses
SELECT rpad('hé', 1, 'é.');
> trino: varchar
["h"]
SELECT rpad('hé', 1, '');
> trino refuses
SELECT rpad('hé', 7, 'é.');
> trino: varchar
["héé.é.é"]
SELECT rpad('hé', 7, '');
> trino refuses
SELECT rpad('hé', -1, 'é.');
> trino refuses
SELECT rpad('hé', -1, '');
> trino refuses

SELECT replace('aébaé', 'aé');
> trino: varchar
["b"]
SELECT replace('aébaé', 'aé', '--');
> trino: varchar
["--b--"]
SELECT replace('aébaé', '');
> trino: varchar
["aébaé"]
SELECT replace('aébaé', '', '--');
> trino: varchar
["--a--é--b--a--é--"]
SELECT replace('aébaé', 'x');
> trino: varchar
["aébaé"]
SELECT replace('aébaé', 'x', '--');
> trino: varchar
["aébaé"]

SELECT strpos('aaéaa', 'aa');
> trino: bigint
[1]
SELECT strpos('aaéaa', 'aa', 2);
> trino: bigint
[4]
SELECT strpos('aaéaa', 'aa', -1);
> trino: bigint
[4]
SELECT strpos('aaéaa', 'aa', -2);
> trino: bigint
[1]
SELECT strpos('aaéaa', 'aa', 0);
> trino refuses
SELECT strpos('aaéaa', '');
> trino: bigint
[1]
SELECT strpos('aaéaa', '', 2);
> trino: bigint
[1]
SELECT strpos('aaéaa', '', -1);
> trino: bigint
[1]
SELECT strpos('aaéaa', '', -2);
> trino: bigint
[1]
SELECT strpos('aaéaa', '', 0);
> trino refuses
SELECT strpos('aaéaa', 'x');
> trino: bigint
[0]
SELECT strpos('aaéaa', 'x', 2);
> trino: bigint
[0]
SELECT strpos('aaéaa', 'x', -1);
> trino: bigint
[0]
SELECT strpos('aaéaa', 'x', -2);
> trino: bigint
[0]
SELECT strpos('aaéaa', 'x', 0);
> trino refuses

SELECT translate('abcé', 'aéca', 'é1');
> trino: varchar
["éb1"]
SELECT starts_with('ab', '');
> trino: boolean
[true]
SELECT chr(26085);
> trino: varchar
["日"]
SELECT chr(-1);
> trino refuses
SELECT codepoint('é');
> trino: integer
[233]
SELECT length(normalize('é', NFD));
> trino: bigint
[2]
SELECT normalize('ﬁ', NFKC);
> trino: varchar
["fi"]
SELECT levenshtein_distance('kitten', 'sittíng');
> trino: bigint
[3]
SELECT hamming_distance('aé', 'bé');
> trino: bigint
[1]
SELECT hamming_distance('a', '');
> trino refuses
SELECT luhn_check('79927398713');
> trino: boolean
[true]
SELECT luhn_check('79927398710');
> trino: boolean
[false]

SELECT split('a,b,,c,', ',');
> trino: array(varchar)
[["a","b","","c",""]]
SELECT split('a,b,,c,', ',', 2);
> trino: array(varchar)
[["a","b,,c,"]]
SELECT split('a,b,,c,', ',,');
> trino: array(varchar)
[["a,b","c,"]]
SELECT split('a,b,,c,', ',,', 2);
> trino: array(varchar)
[["a,b","c,"]]
SELECT split('a,b,,c,', '');
> trino refuses
SELECT split('a,b,,c,', '', 2);
> trino refuses
SELECT split('', ',');
> trino: array(varchar)
[[""]]
SELECT split('', ',', 2);
> trino: array(varchar)
[[""]]
SELECT split('', ',,');
> trino: array(varchar)
[[""]]
SELECT split('', ',,', 2);
> trino: array(varchar)
[[""]]
SELECT split('', '');
> trino refuses
SELECT split('', '', 2);
> trino refuses

SELECT split_part('a,é,', ',', 0);
> trino refuses
SELECT split_part('a,é,', ',', 2);
> trino: varchar
["é"]
SELECT split_part('a,é,', ',', 3);
> trino: varchar
[""]
SELECT split_part('a,é,', ',', 9);
> trino: varchar
[null]
SELECT split_part('a,é,', '', 0);
> trino refuses
SELECT split_part('a,é,', '', 2);
> trino: varchar
[","]
SELECT split_part('a,é,', '', 3);
> trino: varchar
["é"]
SELECT split_part('a,é,', '', 9);
> trino: varchar
[null]

SELECT split_to_map('a=1,b=', ',', '=');
> trino: map(varchar, varchar)
[{"a":"1","b":""}]
SELECT split_to_map('a=1,', ',', '=');
> trino: map(varchar, varchar)
[{"a":"1"}]
SELECT split_to_map('', ',', '=');
> trino: map(varchar, varchar)
[{}]
SELECT split_to_map('a=1,b=2,a=3', ',', '=');
> trino refuses
SELECT split_to_map('a', ',', '=');
> trino refuses
SELECT split_to_map('a=1=2', ',', '=');
> trino refuses
SELECT split_to_multimap('a=1,b=', ',', '=');
> trino: map(varchar, array(varchar))
[{"a":["1"],"b":[""]}]
SELECT split_to_multimap('a=1,', ',', '=');
> trino: map(varchar, array(varchar))
[{"a":["1"]}]
SELECT split_to_multimap('', ',', '=');
> trino: map(varchar, array(varchar))
[{}]
SELECT split_to_multimap('a=1,b=2,a=3', ',', '=');
> trino: map(varchar, array(varchar))
[{"a":["1","3"],"b":["2"]}]
SELECT split_to_multimap('a', ',', '=');
> trino refuses
SELECT split_to_multimap('a=1=2', ',', '=');
> trino refuses

SELECT 'a%é_' LIKE 'a%';
> trino: boolean
[true]
SELECT 'a%é_' LIKE '____';
> trino: boolean
[true]
SELECT 'a%é_' LIKE 'a!%%' ESCAPE '!';
> trino: boolean
[true]
SELECT 'a%é_' LIKE '%!_' ESCAPE '!';
> trino: boolean
[true]
SELECT 'a%é_' LIKE '!a' ESCAPE '!';
> trino refuses
SELECT 'a%é_' LIKE 'a' ESCAPE 'ab';
> trino refuses
SELECT 'a%é_' LIKE NULL;
> trino: boolean
[null]
SELECT 'a%é_' NOT LIKE 'a%';
> trino: boolean
[false]
SELECT 'a%é_' NOT LIKE '____';
> trino: boolean
[false]
SELECT 'a%é_' NOT LIKE 'a!%%' ESCAPE '!';
> trino: boolean
[false]
SELECT 'a%é_' NOT LIKE '%!_' ESCAPE '!';
> trino: boolean
[false]
SELECT 'a%é_' NOT LIKE '!a' ESCAPE '!';
> trino refuses
SELECT 'a%é_' NOT LIKE 'a' ESCAPE 'ab';
> trino refuses
SELECT 'a%é_' NOT LIKE NULL;
> trino: boolean
[null]

SELECT format('%s %s %s', 1, 1.50, 1e10);
> trino: varchar
["1 1.50 1.0E10"]
SELECT format('%5d|%-5d|%05d|%+d|%,d|%(d', 1, 2, -3, 4, -1234567, -5);
> trino: varchar
["    1|2    |-0003|+4|-1,234,567|(5)"]
SELECT format('%.2f %8.3f %,.1f %f', 2.675e0, 0.0005, 1234.56, REAL '0.5');
> trino: varchar
["2.68    0.001 1,234.6 0.500000"]
SELECT format('%e %.2E', 12345.678e0, 0.00012e0);
> trino: varchar
["1.234568e+04 1.20E-04"]
SELECT format('%x %X %o %#x', 255, -1, 8, 255);
> trino: varchar
["ff FFFFFFFFFFFFFFFF 10 0xff"]
SELECT format('%2$s %1$s %<s %%', 'a', 'b');
> trino: varchar
["b a a %"]
SELECT format('%.2s|%5s|%S', 'héllo', 'é', 'a');
> trino: varchar
["hé|    é|A"]
SELECT format('%b %b %s', true, NULL, NULL);
> trino: varchar
["true false null"]
SELECT format('%tF %1$tT %1$tB', TIMESTAMP '2020-03-04 05:06:07');
> trino: varchar
["2020-03-04 05:06:07 March"]
SELECT format('%s %s', DATE '2020-01-02', TIMESTAMP '2020-01-02 03:04:05');
> trino: varchar
["2020-01-02 2020-01-02T03:04:05"]
SELECT format('%d', 'a');
> trino refuses
SELECT format('%s %s', 1);
> trino refuses
SELECT format('%q', 1);
> trino refuses

SELECT format_number(0);
> trino: varchar
["0"]
SELECT format_number(999);
> trino: varchar
["999"]
SELECT format_number(1234);
> trino: varchar
["1.23K"]
SELECT format_number(-123456789);
> trino: varchar
["-123.46M"]
SELECT format_number(1.5e12);
> trino: varchar
["1.5T"]
SELECT format_number(12.345e0);
> trino: varchar
["12"]
