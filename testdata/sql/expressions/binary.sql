-- Binary

SELECT md5(X'');
> trino: varbinary
["d41d8cd98f00b204e9800998ecf8427e"]
SELECT md5(X'61FBFFE697');
> trino: varbinary
["98d004c78fa1eaf80527e0dc2ec085e1"]
SELECT sha1(X'');
> trino: varbinary
["da39a3ee5e6b4b0d3255bfef95601890afd80709"]
SELECT sha1(X'61FBFFE697');
> trino: varbinary
["973245a1de51f92d70896d6a0b951775dff5db52"]
SELECT sha256(X'');
> trino: varbinary
["e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"]
SELECT sha256(X'61FBFFE697');
> trino: varbinary
["9a1788b2f89ebe0d47a66294244e647edd8580cca8e1e803caa8e421ddf827fc"]
SELECT sha512(X'');
> trino: varbinary
["cf83e1357eefb8bdf1542850d66d8007d620e4050b5715dc83f4a921d36ce9ce47d0d13c5d85f2b0ff8318d2877eec2f63b931bd47417a81a538327af927da3e"]
SELECT sha512(X'61FBFFE697');
> trino: varbinary
["94abee80dc7ca3c65e9751714f62a092f146035a27fa2f766fa672da8f6e5a41671ac82693830e872d2846229c0ba36f019e0d86e83fc981685e292aeec98db2"]
SELECT xxhash64(X'');
> trino: varbinary
["ef46db3751d8e999"]
SELECT xxhash64(X'61FBFFE697');
> trino: varbinary
["294d00b280cbbe1f"]
SELECT murmur3(X'');
> trino: varbinary
["00000000000000000000000000000000"]
SELECT murmur3(X'61FBFFE697');
> trino: varbinary
["7c3a7e42bec5193e33ba969756abac4a"]
SELECT crc32(X'');
> trino: bigint
[0]
SELECT crc32(X'61FBFFE697');
> trino: bigint
[3955252774]
SELECT to_hex(X'');
> trino: varchar
[""]
SELECT to_hex(X'61FBFFE697');
> trino: varchar
["61FBFFE697"]
SELECT to_base64(X'');
> trino: varchar
[""]
SELECT to_base64(X'61FBFFE697');
> trino: varchar
["Yfv/5pc="]
SELECT to_base64url(X'');
> trino: varchar
[""]
SELECT to_base64url(X'61FBFFE697');
> trino: varchar
["Yfv_5pc="]
SELECT to_base32(X'');
> trino: varchar
[""]
SELECT to_base32(X'61FBFFE697');
> trino: varchar
["MH577ZUX"]
SELECT length(X'');
> trino: bigint
[0]
SELECT length(X'61FBFFE697');
> trino: bigint
[5]
SELECT reverse(X'');
> trino: varbinary
[""]
SELECT reverse(X'61FBFFE697');
> trino: varbinary
["97e6fffb61"]
SELECT from_utf8(X'');
> trino: varchar
[""]
SELECT from_utf8(X'61FBFFE697');
> trino: varchar
["a���"]

SELECT hmac_md5(X'61', X'6B');
> trino: varbinary
["ddcf3d210049e7135f61affae73731cd"]
SELECT hmac_sha1(X'61', X'6B');
> trino: varbinary
["40e7d441cadb17b07f050341aa23a6820ed81c8b"]
SELECT hmac_sha256(X'61', X'6B');
> trino: varbinary
["78da91511e675587f5b9df78bedebaf5560da2abb88162ee875dcdf744951d9e"]
SELECT hmac_sha512(X'61', X'6B');
> trino: varbinary
["82e0c15e0d62ab17984bea225bf7d28ad54f343dd6520c283c3a2cd43852a2f79c349cc9b7583317399ee38d722489b45a942667e55bc38c42a5bb203c0900c7"]

SELECT from_hex('aB');
> trino: varbinary
["ab"]
SELECT from_hex('a');
> trino refuses
SELECT from_base64('YQ==');
> trino: varbinary
["61"]
SELECT from_base64('YQ');
> trino: varbinary
["61"]
SELECT from_base64('!');
> trino refuses
SELECT from_base64url('-_8=');
> trino: varbinary
["fbff"]
SELECT from_base32('ME======');
> trino: varbinary
["61"]
SELECT from_utf8(X'61FF', '?');
> trino: varchar
["a?"]
SELECT X'01' || X'02';
> trino: varbinary
["0102"]
SELECT substr(X'C3A903', 2, 1);
> trino: varbinary
["a9"]
SELECT lpad(X'01', 4, X'0203');
> trino: varbinary
["02030201"]

SELECT to_big_endian_32(-2);
> trino: varbinary
["fffffffe"]
SELECT to_big_endian_64(258);
> trino: varbinary
["0000000000000102"]
SELECT from_big_endian_32(X'FFFFFFFE');
> trino: integer
[-2]
SELECT from_big_endian_64(X'01');
> trino refuses
SELECT to_ieee754_32(REAL '1.5');
> trino: varbinary
["3fc00000"]
SELECT to_ieee754_64(-2e0);
> trino: varbinary
["c000000000000000"]
SELECT from_ieee754_32(X'3FC00000');
> trino: real
[1.5]
SELECT from_ieee754_64(X'C000000000000000');
> trino: double
[-2]

SELECT url_extract_protocol('https://u:p@Example.com:8080/a%20b/c?x=1%262&y=a+b#f%21');
> trino: varchar
["https"]
SELECT url_extract_protocol('/only/path');
> trino: varchar
[""]
SELECT url_extract_protocol('not a url');
> trino: varchar
[null]
SELECT url_extract_protocol('http://[::1]/');
> trino: varchar
["http"]
SELECT url_extract_protocol('mailto:a@b.c');
> trino: varchar
["mailto"]
SELECT url_extract_host('https://u:p@Example.com:8080/a%20b/c?x=1%262&y=a+b#f%21');
> trino: varchar
["Example.com"]
SELECT url_extract_host('/only/path');
> trino: varchar
[""]
SELECT url_extract_host('not a url');
> trino: varchar
[null]
SELECT url_extract_host('http://[::1]/');
> trino: varchar
["[::1]"]
SELECT url_extract_host('mailto:a@b.c');
> trino: varchar
[""]
SELECT url_extract_port('https://u:p@Example.com:8080/a%20b/c?x=1%262&y=a+b#f%21');
> trino: bigint
[8080]
SELECT url_extract_port('/only/path');
> trino: bigint
[null]
SELECT url_extract_port('not a url');
> trino: bigint
[null]
SELECT url_extract_port('http://[::1]/');
> trino: bigint
[null]
SELECT url_extract_port('mailto:a@b.c');
> trino: bigint
[null]
SELECT url_extract_path('https://u:p@Example.com:8080/a%20b/c?x=1%262&y=a+b#f%21');
> trino: varchar
["/a b/c"]
SELECT url_extract_path('/only/path');
> trino: varchar
["/only/path"]
SELECT url_extract_path('not a url');
> trino: varchar
[null]
SELECT url_extract_path('http://[::1]/');
> trino: varchar
["/"]
SELECT url_extract_path('mailto:a@b.c');
> trino: varchar
[""]
SELECT url_extract_query('https://u:p@Example.com:8080/a%20b/c?x=1%262&y=a+b#f%21');
> trino: varchar
["x=1&2&y=a+b"]
SELECT url_extract_query('/only/path');
> trino: varchar
[""]
SELECT url_extract_query('not a url');
> trino: varchar
[null]
SELECT url_extract_query('http://[::1]/');
> trino: varchar
[""]
SELECT url_extract_query('mailto:a@b.c');
> trino: varchar
[""]
SELECT url_extract_fragment('https://u:p@Example.com:8080/a%20b/c?x=1%262&y=a+b#f%21');
> trino: varchar
["f!"]
SELECT url_extract_fragment('/only/path');
> trino: varchar
[""]
SELECT url_extract_fragment('not a url');
> trino: varchar
[null]
SELECT url_extract_fragment('http://[::1]/');
> trino: varchar
[""]
SELECT url_extract_fragment('mailto:a@b.c');
> trino: varchar
[""]

SELECT url_extract_parameter('http://a/?x=1%262&y=a+b&z&x=2', 'x');
> trino: varchar
["1&2"]
SELECT url_extract_parameter('http://a/?x=1%262&y=a+b&z&x=2', 'y');
> trino: varchar
["a b"]
SELECT url_extract_parameter('http://a/?x=1%262&y=a+b&z&x=2', 'z');
> trino: varchar
[""]
SELECT url_extract_parameter('http://a/?x=1%262&y=a+b&z&x=2', 'w');
> trino: varchar
[null]

SELECT url_decode('a+b%C3%A9');
> trino: varchar
["a bé"]
SELECT url_decode('%z');
> trino refuses
