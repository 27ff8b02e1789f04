-- Comparison and logic

SELECT 1 = 1.0;
> trino: boolean
[true]
SELECT 1 = nan();
> trino: boolean
[false]
SELECT 1 = NULL;
> trino: boolean
[null]
SELECT 1 <> 1.0;
> trino: boolean
[false]
SELECT 1 <> nan();
> trino: boolean
[true]
SELECT 1 <> NULL;
> trino: boolean
[null]
SELECT 1 < 1.0;
> trino: boolean
[false]
SELECT 1 < nan();
> trino: boolean
[false]
SELECT 1 < NULL;
> trino: boolean
[null]
SELECT 1 >= 1.0;
> trino: boolean
[true]
SELECT 1 >= nan();
> trino: boolean
[false]
SELECT 1 >= NULL;
> trino: boolean
[null]
SELECT 1 IS DISTINCT FROM 1.0;
> trino: boolean
[false]
SELECT 1 IS DISTINCT FROM nan();
> trino: boolean
[true]
SELECT 1 IS DISTINCT FROM NULL;
> trino: boolean
[true]
SELECT nan() = 1.0;
> trino: boolean
[false]
SELECT nan() = nan();
> trino: boolean
[false]
SELECT nan() = NULL;
> trino: boolean
[null]
SELECT nan() <> 1.0;
> trino: boolean
[true]
SELECT nan() <> nan();
> trino: boolean
[true]
SELECT nan() <> NULL;
> trino: boolean
[null]
SELECT nan() < 1.0;
> trino: boolean
[false]
SELECT nan() < nan();
> trino: boolean
[false]
SELECT nan() < NULL;
> trino: boolean
[null]
SELECT nan() >= 1.0;
> trino: boolean
[false]
SELECT nan() >= nan();
> trino: boolean
[false]
SELECT nan() >= NULL;
> trino: boolean
[null]
SELECT nan() IS DISTINCT FROM 1.0;
> trino: boolean
[true]
SELECT nan() IS DISTINCT FROM nan();
> trino: boolean
[false]
SELECT nan() IS DISTINCT FROM NULL;
> trino: boolean
[true]
SELECT NULL = 1.0;
> trino: boolean
[null]
SELECT NULL = nan();
> trino: boolean
[null]
SELECT NULL = NULL;
> trino: boolean
[null]
SELECT NULL <> 1.0;
> trino: boolean
[null]
SELECT NULL <> nan();
> trino: boolean
[null]
SELECT NULL <> NULL;
> trino: boolean
[null]
SELECT NULL < 1.0;
> trino: boolean
[null]
SELECT NULL < nan();
> trino: boolean
[null]
SELECT NULL < NULL;
> trino: boolean
[null]
SELECT NULL >= 1.0;
> trino: boolean
[null]
SELECT NULL >= nan();
> trino: boolean
[null]
SELECT NULL >= NULL;
> trino: boolean
[null]
SELECT NULL IS DISTINCT FROM 1.0;
> trino: boolean
[true]
SELECT NULL IS DISTINCT FROM nan();
> trino: boolean
[true]
SELECT NULL IS DISTINCT FROM NULL;
> trino: boolean
[false]

SELECT ARRAY[1, 2] = ARRAY[1, 2];
> trino: boolean
[true]
SELECT ARRAY[1, 2] <> ARRAY[1, 2];
> trino: boolean
[false]
SELECT ARRAY[1, 2] < ARRAY[1, 2];
> trino: boolean
[false]
SELECT ARRAY[1, 2] IS NOT DISTINCT FROM ARRAY[1, 2];
> trino: boolean
[true]
SELECT ARRAY[1, NULL] = ARRAY[1, 2];
> trino: boolean
[null]
SELECT ARRAY[1, NULL] <> ARRAY[1, 2];
> trino: boolean
[null]
SELECT ARRAY[1, NULL] < ARRAY[1, 2];
> trino refuses
SELECT ARRAY[1, NULL] IS NOT DISTINCT FROM ARRAY[1, 2];
> trino: boolean
[false]
SELECT ARRAY[2, NULL] = ARRAY[1, 2];
> trino: boolean
[false]
SELECT ARRAY[2, NULL] <> ARRAY[1, 2];
> trino: boolean
[true]
SELECT ARRAY[2, NULL] < ARRAY[1, 2];
> trino: boolean
[false]
SELECT ARRAY[2, NULL] IS NOT DISTINCT FROM ARRAY[1, 2];
> trino: boolean
[false]
SELECT ARRAY[1] = ARRAY[1, 2];
> trino: boolean
[false]
SELECT ARRAY[1] <> ARRAY[1, 2];
> trino: boolean
[true]
SELECT ARRAY[1] < ARRAY[1, 2];
> trino: boolean
[true]
SELECT ARRAY[1] IS NOT DISTINCT FROM ARRAY[1, 2];
> trino: boolean
[false]

SELECT ROW(1, 'a') = ROW(1, 'a');
> trino: boolean
[true]
SELECT ROW(1, 'a') <> ROW(1, 'a');
> trino: boolean
[false]
SELECT ROW(1, 'a') > ROW(1, 'a');
> trino: boolean
[false]
SELECT ROW(1, 'a') IS DISTINCT FROM ROW(1, 'a');
> trino: boolean
[false]
SELECT ROW(1, NULL) = ROW(1, 'a');
> trino: boolean
[null]
SELECT ROW(1, NULL) <> ROW(1, 'a');
> trino: boolean
[null]
SELECT ROW(1, NULL) > ROW(1, 'a');
> trino refuses
SELECT ROW(1, NULL) IS DISTINCT FROM ROW(1, 'a');
> trino: boolean
[true]
SELECT ROW(2, NULL) = ROW(1, 'a');
> trino: boolean
[false]
SELECT ROW(2, NULL) <> ROW(1, 'a');
> trino: boolean
[true]
SELECT ROW(2, NULL) > ROW(1, 'a');
> trino: boolean
[true]
SELECT ROW(2, NULL) IS DISTINCT FROM ROW(1, 'a');
> trino: boolean
[true]

SELECT MAP(ARRAY[1, 2], ARRAY[3, 4]) = MAP(ARRAY[2, 1], ARRAY[4, 3]);
> trino: boolean
[true]
SELECT MAP(ARRAY[1, 2], ARRAY[3, 5]) = MAP(ARRAY[2, 1], ARRAY[4, 3]);
> trino: boolean
[false]
SELECT MAP(ARRAY[1, 2], ARRAY[3, NULL]) = MAP(ARRAY[2, 1], ARRAY[4, 3]);
> trino: boolean
[null]

SELECT 1 IN (1, 2);
> trino: boolean
[true]
SELECT 1 IN (1, NULL);
> trino: boolean
[true]
SELECT 1 IN (1.5, 2.5);
> trino: boolean
[false]
SELECT 1 NOT IN (1, 2);
> trino: boolean
[false]
SELECT 1 NOT IN (1, NULL);
> trino: boolean
[false]
SELECT 1 NOT IN (1.5, 2.5);
> trino: boolean
[true]
SELECT 3 IN (1, 2);
> trino: boolean
[false]
SELECT 3 IN (1, NULL);
> trino: boolean
[null]
SELECT 3 IN (1.5, 2.5);
> trino: boolean
[false]
SELECT 3 NOT IN (1, 2);
> trino: boolean
[true]
SELECT 3 NOT IN (1, NULL);
> trino: boolean
[null]
SELECT 3 NOT IN (1.5, 2.5);
> trino: boolean
[true]
SELECT NULL IN (1, 2);
> trino: boolean
[null]
SELECT NULL IN (1, NULL);
> trino: boolean
[null]
SELECT NULL IN (1.5, 2.5);
> trino: boolean
[null]
SELECT NULL NOT IN (1, 2);
> trino: boolean
[null]
SELECT NULL NOT IN (1, NULL);
> trino: boolean
[null]
SELECT NULL NOT IN (1.5, 2.5);
> trino: boolean
[null]
SELECT 1.0 IN (1, 2);
> trino: boolean
[true]
SELECT 1.0 IN (1, NULL);
> trino: boolean
[true]
SELECT 1.0 IN (1.5, 2.5);
> trino: boolean
[false]
SELECT 1.0 NOT IN (1, 2);
> trino: boolean
[false]
SELECT 1.0 NOT IN (1, NULL);
> trino: boolean
[false]
SELECT 1.0 NOT IN (1.5, 2.5);
> trino: boolean
[true]
SELECT 1e0 IN (1, 2);
> trino: boolean
[true]
SELECT 1e0 IN (1, NULL);
> trino: boolean
[true]
SELECT 1e0 IN (1.5, 2.5);
> trino: boolean
[false]
SELECT 1e0 NOT IN (1, 2);
> trino: boolean
[false]
SELECT 1e0 NOT IN (1, NULL);
> trino: boolean
[false]
SELECT 1e0 NOT IN (1.5, 2.5);
> trino: boolean
[true]

SELECT (1, 2) IN ((1, 3), (1, 2));
> trino: boolean
[true]
SELECT (1, 2) IN ((1, 3), (1, NULL));
> trino: boolean
[null]
SELECT (1, 2) IN ((1, 3), (2, 2));
> trino: boolean
[false]
SELECT (1, 2) IN ((1, 3), (2, NULL));
> trino: boolean
[false]
SELECT (1, NULL) IN ((1, 3), (1, 2));
> trino: boolean
[null]
SELECT (1, NULL) IN ((1, 3), (1, NULL));
> trino: boolean
[null]
SELECT (1, NULL) IN ((1, 3), (2, 2));
> trino: boolean
[null]
SELECT (1, NULL) IN ((1, 3), (2, NULL));
> trino: boolean
[null]

SELECT nan() IN (nan(), 1);
> trino: boolean
[false]

SELECT true AND true;
> trino: boolean
[true]
SELECT true AND false;
> trino: boolean
[false]
SELECT true AND NULL;
> trino: boolean
[null]
SELECT true OR true;
> trino: boolean
[true]
SELECT true OR false;
> trino: boolean
[true]
SELECT true OR NULL;
> trino: boolean
[true]
SELECT false AND true;
> trino: boolean
[false]
SELECT false AND false;
> trino: boolean
[false]
SELECT false AND NULL;
> trino: boolean
[false]
SELECT false OR true;
> trino: boolean
[true]
SELECT false OR false;
> trino: boolean
[false]
SELECT false OR NULL;
> trino: boolean
[null]
SELECT NULL AND true;
> trino: boolean
[null]
SELECT NULL AND false;
> trino: boolean
[false]
SELECT NULL AND NULL;
> trino: boolean
[null]
SELECT NULL OR true;
> trino: boolean
[true]
SELECT NULL OR false;
> trino: boolean
[null]
SELECT NULL OR NULL;
> trino: boolean
[null]

SELECT 2 BETWEEN 1 AND 3;
> trino: boolean
[true]
SELECT 2 BETWEEN NULL AND 3;
> trino: boolean
[null]
SELECT NULL BETWEEN 1 AND 3;
> trino: boolean
[null]
SELECT NULL BETWEEN NULL AND 3;
> trino: boolean
[null]
SELECT 5 BETWEEN 1 AND 3;
> trino: boolean
[false]
SELECT 5 BETWEEN NULL AND 3;
> trino: boolean
[false]

SELECT CAST('a' AS char(3)) = 'a';
> trino: boolean
[true]
SELECT CAST('a' AS char(3)) = 'a  ';
> trino: boolean
[true]
SELECT CAST('a' AS char(3)) < 'b';
> trino: boolean
[true]
SELECT CAST('a' AS char(3)) LIKE 'a';
> trino: boolean
[false]
SELECT CAST('a' AS char(3)) LIKE 'a  ';
> trino: boolean
[true]
SELECT CAST('a' AS char(3)) IN ('a', 'b');
> trino: boolean
[true]

SELECT DATE '2020-01-01' = TIMESTAMP '2020-01-01 00:00:00';
> trino: boolean
[true]
SELECT DATE '2020-01-01' = TIMESTAMP '2020-01-01 00:00:00.001';
> trino: boolean
[false]
SELECT DATE '2020-01-01' = TIMESTAMP '2020-01-01 00:00:00 +01:00';
> trino: boolean
[false]
SELECT DATE '2020-01-01' < TIMESTAMP '2020-01-01 00:00:00';
> trino: boolean
[false]
SELECT DATE '2020-01-01' < TIMESTAMP '2020-01-01 00:00:00.001';
> trino: boolean
[true]
SELECT DATE '2020-01-01' < TIMESTAMP '2020-01-01 00:00:00 +01:00';
> trino: boolean
[false]

SELECT greatest(1, 2.5);
> trino: decimal(11,1)
[2.5]
SELECT greatest('a', 'bb');
> trino: varchar
["bb"]
SELECT greatest(1, NULL);
> trino: integer
[null]
SELECT greatest(1e0, nan());
> trino: double
[1]
SELECT greatest(nan(), 1e0);
> trino: double
[1]
SELECT greatest(DATE '2020-01-01', TIMESTAMP '2020-01-01 01:00:00');
> trino: timestamp(0)
["2020-01-01 01:00:00"]
SELECT greatest(true, false);
> trino: boolean
[true]
SELECT least(1, 2.5);
> trino: decimal(11,1)
[1.0]
SELECT least('a', 'bb');
> trino: varchar
["a"]
SELECT least(1, NULL);
> trino: integer
[null]
SELECT least(1e0, nan());
> trino: double
[1]
SELECT least(nan(), 1e0);
> trino: double
[1]
SELECT least(DATE '2020-01-01', TIMESTAMP '2020-01-01 01:00:00');
> trino: timestamp(0)
["2020-01-01 00:00:00"]
SELECT least(true, false);
> trino: boolean
[false]

SELECT coalesce(NULL, 1, 2.5);
> trino: decimal(11,1)
[1.0]
SELECT coalesce(1, 1 / 0);
> trino: integer
[1]
SELECT nullif(1, 1.0);
> trino: integer
[null]
SELECT nullif(1, 2.5);
> trino: integer
[1]
SELECT nullif(1, NULL);
> trino: integer
[1]
SELECT if(NULL, 1, 2);
> trino: integer
[2]
SELECT if(false, 'a');
> trino: varchar
[null]
SELECT try(1 / 0);
> trino: integer
[null]
SELECT try(CAST('x' AS integer));
> trino: integer
[null]
SELECT try(ARRAY[1][2]);
> trino: integer
[null]

SELECT CASE 1 WHEN 1 THEN 'one' WHEN NULL THEN 'null' ELSE 'other' END;
> trino: varchar
["one"]
SELECT CASE 2 WHEN 1 THEN 'one' WHEN NULL THEN 'null' ELSE 'other' END;
> trino: varchar
["other"]
SELECT CASE NULL WHEN 1 THEN 'one' WHEN NULL THEN 'null' ELSE 'other' END;
> trino: varchar
["other"]
