-- Regular expressions

SELECT regexp_like('é1 ab22 ', '\d+');
> trino: boolean
[true]
SELECT regexp_like('é1 ab22 ', 'b*');
> trino: boolean
[true]
SELECT regexp_like('é1 ab22 ', '^\S');
> trino: boolean
[true]
SELECT regexp_like('é1 ab22 ', '\s*$');
> trino: boolean
[true]
SELECT regexp_like('é1 ab22 ', 'x');
> trino: boolean
[false]
SELECT regexp_like('é1 ab22 ', '(?i)AB');
> trino: boolean
[true]
SELECT regexp_like('é1 ab22 ', '(');
> trino refuses
SELECT regexp_like('é1 ab22 ', '\w+');
> trino: boolean
[true]
SELECT regexp_count('é1 ab22 ', '\d+');
> trino: bigint
[2]
SELECT regexp_count('é1 ab22 ', 'b*');
> trino: bigint
[9]
SELECT regexp_count('é1 ab22 ', '^\S');
> trino: bigint
[1]
SELECT regexp_count('é1 ab22 ', '\s*$');
> trino: bigint
[2]
SELECT regexp_count('é1 ab22 ', 'x');
> trino: bigint
[0]
SELECT regexp_count('é1 ab22 ', '(?i)AB');
> trino: bigint
[1]
SELECT regexp_count('é1 ab22 ', '(');
> trino refuses
SELECT regexp_count('é1 ab22 ', '\w+');
> trino: bigint
[2]
SELECT regexp_position('é1 ab22 ', '\d+');
> trino: integer
[2]
SELECT regexp_position('é1 ab22 ', 'b*');
> trino: integer
[1]
SELECT regexp_position('é1 ab22 ', '^\S');
> trino: integer
[1]
SELECT regexp_position('é1 ab22 ', '\s*$');
> trino: integer
[8]
SELECT regexp_position('é1 ab22 ', 'x');
> trino: integer
[-1]
SELECT regexp_position('é1 ab22 ', '(?i)AB');
> trino: integer
[4]
SELECT regexp_position('é1 ab22 ', '(');
> trino refuses
SELECT regexp_position('é1 ab22 ', '\w+');
> trino: integer
[2]
SELECT regexp_extract('é1 ab22 ', '\d+');
> trino: varchar
["1"]
SELECT regexp_extract('é1 ab22 ', 'b*');
> trino: varchar
[""]
SELECT regexp_extract('é1 ab22 ', '^\S');
> trino: varchar
["é"]
SELECT regexp_extract('é1 ab22 ', '\s*$');
> trino: varchar
[" "]
SELECT regexp_extract('é1 ab22 ', 'x');
> trino: varchar
[null]
SELECT regexp_extract('é1 ab22 ', '(?i)AB');
> trino: varchar
["ab"]
SELECT regexp_extract('é1 ab22 ', '(');
> trino refuses
SELECT regexp_extract('é1 ab22 ', '\w+');
> trino: varchar
["1"]
SELECT regexp_extract_all('é1 ab22 ', '\d+');
> trino: array(varchar)
[["1","22"]]
SELECT regexp_extract_all('é1 ab22 ', 'b*');
> trino: array(varchar)
[["","","","","b","","","",""]]
SELECT regexp_extract_all('é1 ab22 ', '^\S');
> trino: array(varchar)
[["é"]]
SELECT regexp_extract_all('é1 ab22 ', '\s*$');
> trino: array(varchar)
[[" ",""]]
SELECT regexp_extract_all('é1 ab22 ', 'x');
> trino: array(varchar)
[[]]
SELECT regexp_extract_all('é1 ab22 ', '(?i)AB');
> trino: array(varchar)
[["ab"]]
SELECT regexp_extract_all('é1 ab22 ', '(');
> trino refuses
SELECT regexp_extract_all('é1 ab22 ', '\w+');
> trino: array(varchar)
[["1","ab22"]]
SELECT regexp_split('é1 ab22 ', '\d+');
> trino: array(varchar)
[["é"," ab"," "]]
SELECT regexp_split('é1 ab22 ', 'b*');
> trino: array(varchar)
[["","é","1"," ","a","","2","2"," ",""]]
SELECT regexp_split('é1 ab22 ', '^\S');
> trino: array(varchar)
[["","1 ab22 "]]
SELECT regexp_split('é1 ab22 ', '\s*$');
> trino: array(varchar)
[["é1 ab22","",""]]
SELECT regexp_split('é1 ab22 ', 'x');
> trino: array(varchar)
[["é1 ab22 "]]
SELECT regexp_split('é1 ab22 ', '(?i)AB');
> trino: array(varchar)
[["é1 ","22 "]]
SELECT regexp_split('é1 ab22 ', '(');
> trino refuses
SELECT regexp_split('é1 ab22 ', '\w+');
> trino: array(varchar)
[["é"," "," "]]
SELECT regexp_replace('é1 ab22 ', '\d+');
> trino: varchar
["é ab "]
SELECT regexp_replace('é1 ab22 ', 'b*');
> trino: varchar
["é1 a22 "]
SELECT regexp_replace('é1 ab22 ', '^\S');
> trino: varchar
["1 ab22 "]
SELECT regexp_replace('é1 ab22 ', '\s*$');
> trino: varchar
["é1 ab22"]
SELECT regexp_replace('é1 ab22 ', 'x');
> trino: varchar
["é1 ab22 "]
SELECT regexp_replace('é1 ab22 ', '(?i)AB');
> trino: varchar
["é1 22 "]
SELECT regexp_replace('é1 ab22 ', '(');
> trino refuses
SELECT regexp_replace('é1 ab22 ', '\w+');
> trino: varchar
["é  "]

SELECT regexp_extract('a1 b', '([a-z])(\d)?', 1);
> trino: varchar
["a"]
SELECT regexp_extract('a1 b', '([a-z])(\d)?', 2);
> trino: varchar
["1"]
SELECT regexp_extract('a1 b', '([a-z])(\d)?', 3);
> trino refuses
SELECT regexp_extract_all('a1 b', '([a-z])(\d)?', 1);
> trino: array(varchar)
[["a","b"]]
SELECT regexp_extract_all('a1 b', '([a-z])(\d)?', 2);
> trino: array(varchar)
[["1",null]]
SELECT regexp_extract_all('a1 b', '([a-z])(\d)?', 3);
> trino refuses

SELECT regexp_replace('a1 b2', '(?<l>[a-z])(\d)', '$2$1');
> trino: varchar
["1a 2b"]
SELECT regexp_replace('a1 b2', '(?<l>[a-z])(\d)', '${l}_');
> trino: varchar
["a_ b_"]
SELECT regexp_replace('a1 b2', '(?<l>[a-z])(\d)', '$0$10');
> trino: varchar
["a1a0 b2b0"]
SELECT regexp_replace('a1 b2', '(?<l>[a-z])(\d)', '\$');
> trino: varchar
["$ $"]
SELECT regexp_replace('a1 b2', '(?<l>[a-z])(\d)', '$3');
> trino refuses
SELECT regexp_replace('a1 b2', '(?<l>[a-z])(\d)', '$');
> trino refuses

SELECT regexp_replace('new york', '(\w)(\w*)', x -> upper(x[1]) || x[2]);
> trino: varchar
["New York"]
SELECT regexp_replace('new york', '(\w)(\w*)', x -> nullif(x[1], 'y'));
> trino: varchar
[null]

SELECT regexp_position('a1é22', '\d', 3);
> trino: integer
[4]
SELECT regexp_position('a1é22', '\d', 3, 2);
> trino: integer
[5]
SELECT regexp_position('a1é22', '\d', 9);
> trino: integer
[-1]
SELECT regexp_position('a1é22', '\d', 0);
> trino refuses

SELECT regexp_extract_all('é10 $20 ll', '\d+(?= )');
> trino: array(varchar)
[["10","20"]]
SELECT regexp_extract_all('é10 $20 ll', '(?<!\$)\b\d+');
> trino: array(varchar)
[[]]
SELECT regexp_extract_all('é10 $20 ll', '(?<=é)\d');
> trino: array(varchar)
[["1"]]
SELECT regexp_extract_all('é10 $20 ll', '(\w)\1');
> trino: array(varchar)
[["ll"]]
SELECT regexp_extract_all('é10 $20 ll', '(?<n>l)\k<n>');
> trino: array(varchar)
[["ll"]]
SELECT regexp_extract_all('é10 $20 ll', '(?!l)');
> trino: array(varchar)
[["","","","","","","","",""]]
SELECT regexp_extract_all('é10 $20 ll', '\p{Alpha}+');
> trino: array(varchar)
[["é","ll"]]
SELECT regexp_extract_all('é10 $20 ll', '\p{L}+');
> trino: array(varchar)
[["é","ll"]]
SELECT regexp_extract_all('é10 $20 ll', '\Q$\E\d');
> trino: array(varchar)
[["$2"]]
SELECT regexp_extract_all('é10 $20 ll', '[$(]\d');
> trino: array(varchar)
[["$2"]]
SELECT regexp_extract_all('é10 $20 ll', '\p{Lower}+');
> trino: array(varchar)
[["é","ll"]]
SELECT regexp_replace('é10 $20 ll', '\d+(?= )');
> trino: varchar
["é $ ll"]
SELECT regexp_replace('é10 $20 ll', '(?<!\$)\b\d+');
> trino: varchar
["é10 $20 ll"]
SELECT regexp_replace('é10 $20 ll', '(?<=é)\d');
> trino: varchar
["é0 $20 ll"]
SELECT regexp_replace('é10 $20 ll', '(\w)\1');
> trino: varchar
["é10 $20 "]
SELECT regexp_replace('é10 $20 ll', '(?<n>l)\k<n>');
> trino: varchar
["é10 $20 "]
SELECT regexp_replace('é10 $20 ll', '(?!l)');
> trino: varchar
["é10 $20 ll"]
SELECT regexp_replace('é10 $20 ll', '\p{Alpha}+');
> trino: varchar
["10 $20 "]
SELECT regexp_replace('é10 $20 ll', '\p{L}+');
> trino: varchar
["10 $20 "]
SELECT regexp_replace('é10 $20 ll', '\Q$\E\d');
> trino: varchar
["é10 0 ll"]
SELECT regexp_replace('é10 $20 ll', '[$(]\d');
> trino: varchar
["é10 0 ll"]
SELECT regexp_replace('é10 $20 ll', '\p{Lower}+');
> trino: varchar
["10 $20 "]

SELECT regexp_replace('ab', '(?<x>a)(b)(?!c)', '$2$1');
> trino: varchar
["ba"]

SELECT regexp_like('ab' || chr(10), 'b$');
> trino: boolean
[true]
SELECT regexp_like('ab' || chr(10), '$');
> trino: boolean
[true]
SELECT regexp_like('ab' || chr(10), 'b\z');
> trino: boolean
[false]
SELECT regexp_like('ab' || chr(10), '(?m)$');
> trino: boolean
[true]
SELECT regexp_like('ab' || chr(10), 'b.');
> trino: boolean
[false]
SELECT regexp_count('ab' || chr(10), 'b$');
> trino: bigint
[1]
SELECT regexp_count('ab' || chr(10), '$');
> trino: bigint
[2]
SELECT regexp_count('ab' || chr(10), 'b\z');
> trino: bigint
[0]
SELECT regexp_count('ab' || chr(10), '(?m)$');
> trino: bigint
[2]
SELECT regexp_count('ab' || chr(10), 'b.');
> trino: bigint
[0]
SELECT regexp_replace('ab' || chr(10), 'b$');
> trino: varchar
["a\n"]
SELECT regexp_replace('ab' || chr(10), '$');
> trino: varchar
["ab\n"]
SELECT regexp_replace('ab' || chr(10), 'b\z');
> trino: varchar
["ab\n"]
SELECT regexp_replace('ab' || chr(10), '(?m)$');
> trino: varchar
["ab\n"]
SELECT regexp_replace('ab' || chr(10), 'b.');
> trino: varchar
["ab\n"]
