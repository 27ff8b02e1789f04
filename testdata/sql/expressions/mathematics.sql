-- Mathematics

SELECT abs(-7);
> trino: integer
[7]
SELECT abs(-2.5);
> trino: decimal(2,1)
[2.5]
SELECT abs(9.99);
> trino: decimal(3,2)
[9.99]
SELECT abs(0.5);
> trino: decimal(1,1)
[0.5]
SELECT abs(-2.5e0);
> trino: double
[2.5]
SELECT abs(REAL '2.5');
> trino: real
[2.5]
SELECT abs(nan());
> trino: double
["NaN"]
SELECT abs(-12345678901234567890.5);
> trino: decimal(21,1)
[12345678901234567890.5]
SELECT sign(-7);
> trino: integer
[-1]
SELECT sign(-2.5);
> trino: decimal(1,0)
[-1]
SELECT sign(9.99);
> trino: decimal(1,0)
[1]
SELECT sign(0.5);
> trino: decimal(1,0)
[1]
SELECT sign(-2.5e0);
> trino: double
[-1]
SELECT sign(REAL '2.5');
> trino: real
[1]
SELECT sign(nan());
> trino: double
["NaN"]
SELECT sign(-12345678901234567890.5);
> trino: decimal(1,0)
[-1]
SELECT ceil(-7);
> trino: integer
[-7]
SELECT ceil(-2.5);
> trino: decimal(2,0)
[-2]
SELECT ceil(9.99);
> trino: decimal(2,0)
[10]
SELECT ceil(0.5);
> trino: decimal(1,0)
[1]
SELECT ceil(-2.5e0);
> trino: double
[-2]
SELECT ceil(REAL '2.5');
> trino: real
[3]
SELECT ceil(nan());
> trino: double
["NaN"]
SELECT ceil(-12345678901234567890.5);
> trino: decimal(21,0)
[-12345678901234567890]
SELECT floor(-7);
> trino: integer
[-7]
SELECT floor(-2.5);
> trino: decimal(2,0)
[-3]
SELECT floor(9.99);
> trino: decimal(2,0)
[9]
SELECT floor(0.5);
> trino: decimal(1,0)
[0]
SELECT floor(-2.5e0);
> trino: double
[-3]
SELECT floor(REAL '2.5');
> trino: real
[2]
SELECT floor(nan());
> trino: double
["NaN"]
SELECT floor(-12345678901234567890.5);
> trino: decimal(21,0)
[-12345678901234567891]
SELECT round(-7);
> trino: integer
[-7]
SELECT round(-2.5);
> trino: decimal(2,0)
[-3]
SELECT round(9.99);
> trino: decimal(2,0)
[10]
SELECT round(0.5);
> trino: decimal(1,0)
[1]
SELECT round(-2.5e0);
> trino: double
[-3]
SELECT round(REAL '2.5');
> trino: real
[3]
SELECT round(nan());
> trino: double
["NaN"]
SELECT round(-12345678901234567890.5);
> trino: decimal(21,0)
[-12345678901234567891]
-- Trino has no overload for an integer, and gives a DECIMAL.
SELECT truncate(-7);
> spec: integer
[-7]
SELECT truncate(-2.5);
> trino: decimal(1,0)
[-2]
SELECT truncate(9.99);
> trino: decimal(1,0)
[9]
SELECT truncate(0.5);
> trino: decimal(1,0)
[0]
SELECT truncate(-2.5e0);
> trino: double
[-2]
SELECT truncate(REAL '2.5');
> trino: real
[2]
SELECT truncate(nan());
> trino: double
["NaN"]
SELECT truncate(-12345678901234567890.5);
> trino: decimal(20,0)
[-12345678901234567890]

SELECT round(1255, -5);
> trino: integer
[0]
SELECT round(1255, -1);
> trino: integer
[1260]
SELECT round(1255, 1);
> trino: integer
[1255]
SELECT round(1255, 2);
> trino: integer
[1255]
SELECT round(1255, 30);
> trino: integer
[1255]
SELECT round(-1255.555, -5);
> trino: decimal(8,3)
[0.000]
SELECT round(-1255.555, -1);
> trino: decimal(8,3)
[-1260.000]
SELECT round(-1255.555, 1);
> trino: decimal(8,3)
[-1255.600]
SELECT round(-1255.555, 2);
> trino: decimal(8,3)
[-1255.560]
SELECT round(-1255.555, 30);
> trino: decimal(8,3)
[-1255.555]
SELECT round(1255.555e0, -5);
> trino: double
[0]
SELECT round(1255.555e0, -1);
> trino: double
[1260]
SELECT round(1255.555e0, 1);
> trino: double
[1255.6]
SELECT round(1255.555e0, 2);
> trino: double
[1255.56]
SELECT round(1255.555e0, 30);
> trino: double
[1255.555]
SELECT round(REAL '1255.555', -5);
> trino: real
[0]
SELECT round(REAL '1255.555', -1);
> trino: real
[1260]
SELECT round(REAL '1255.555', 1);
> trino: real
[1255.6]
SELECT round(REAL '1255.555', 2);
> trino: real
[1255.56]
SELECT round(REAL '1255.555', 30);
> trino: real
[1255.555]
SELECT round(99999999999999999999.95, -5);
> trino: decimal(23,2)
[100000000000000000000.00]
SELECT round(99999999999999999999.95, -1);
> trino: decimal(23,2)
[100000000000000000000.00]
SELECT round(99999999999999999999.95, 1);
> trino: decimal(23,2)
[100000000000000000000.00]
SELECT round(99999999999999999999.95, 2);
> trino: decimal(23,2)
[99999999999999999999.95]
SELECT round(99999999999999999999.95, 30);
> trino: decimal(23,2)
[99999999999999999999.95]

SELECT truncate(-1255.555, -5);
> trino: decimal(7,3)
[0.000]
SELECT truncate(-1255.555, -1);
> trino: decimal(7,3)
[-1250.000]
SELECT truncate(-1255.555, 1);
> trino: decimal(7,3)
[-1255.500]
SELECT truncate(-1255.555, 9);
> trino: decimal(7,3)
[-1255.555]
SELECT truncate(12345678901234567890.99, -5);
> trino: decimal(22,2)
[12345678901234500000.00]
SELECT truncate(12345678901234567890.99, -1);
> trino: decimal(22,2)
[12345678901234567890.00]
SELECT truncate(12345678901234567890.99, 1);
> trino: decimal(22,2)
[12345678901234567890.90]
SELECT truncate(12345678901234567890.99, 9);
> trino: decimal(22,2)
[12345678901234567890.99]

SELECT round(TINYINT '127', -1);
> trino refuses
SELECT abs(-2147483648);
> trino refuses
SELECT round(0.49999999999999994e0);
> trino: double
[0]
SELECT round(1e300, 100);
> trino: double
[1e+300]
SELECT round(2.675e0, 2);
> trino: double
[2.68]

SELECT sqrt(0.5);
> trino: double
[0.7071067811865476]
SELECT sqrt(-1);
> trino: double
["NaN"]
SELECT cbrt(0.5);
> trino approximately: double
[0.7937005259840998]
SELECT cbrt(-1);
> trino: double
[-1]
SELECT exp(0.5);
> trino: double
[1.6487212707001282]
SELECT exp(-1);
> trino: double
[0.36787944117144233]
SELECT ln(0.5);
> trino: double
[-0.6931471805599453]
SELECT ln(-1);
> trino: double
["NaN"]
SELECT log2(0.5);
> trino: double
[-1]
SELECT log2(-1);
> trino: double
["NaN"]
SELECT log10(0.5);
> trino: double
[-0.3010299956639812]
SELECT log10(-1);
> trino: double
["NaN"]
SELECT sin(0.5);
> trino: double
[0.479425538604203]
SELECT sin(-1);
> trino: double
[-0.8414709848078965]
SELECT cos(0.5);
> trino: double
[0.8775825618903728]
SELECT cos(-1);
> trino: double
[0.5403023058681398]
SELECT tan(0.5);
> trino: double
[0.5463024898437905]
SELECT tan(-1);
> trino approximately: double
[-1.5574077246549023]
SELECT asin(0.5);
> trino: double
[0.5235987755982989]
SELECT asin(-1);
> trino: double
[-1.5707963267948966]
SELECT acos(0.5);
> trino approximately: double
[1.0471975511965979]
SELECT acos(-1);
> trino: double
[3.141592653589793]
SELECT atan(0.5);
> trino: double
[0.4636476090008061]
SELECT atan(-1);
> trino: double
[-0.7853981633974483]
SELECT sinh(0.5);
> trino: double
[0.5210953054937474]
SELECT sinh(-1);
> trino: double
[-1.1752011936438014]
SELECT cosh(0.5);
> trino: double
[1.1276259652063807]
SELECT cosh(-1);
> trino approximately: double
[1.543080634815244]
SELECT tanh(0.5);
> trino: double
[0.46211715726000974]
SELECT tanh(-1);
> trino: double
[-0.7615941559557649]
SELECT degrees(0.5);
> trino: double
[28.64788975654116]
SELECT degrees(-1);
> trino: double
[-57.29577951308232]
SELECT radians(0.5);
> trino: double
[0.008726646259971648]
SELECT radians(-1);
> trino: double
[-0.017453292519943295]
SELECT is_nan(0.5);
> trino: boolean
[false]
SELECT is_nan(-1);
> trino: boolean
[false]
SELECT is_finite(0.5);
> trino: boolean
[true]
SELECT is_finite(-1);
> trino: boolean
[true]
SELECT is_infinite(0.5);
> trino: boolean
[false]
SELECT is_infinite(-1);
> trino: boolean
[false]

SELECT floor(log10(1e15));
> trino: double
[15]
SELECT log10(1000);
> trino: double
[3]
SELECT log(2, 8);
> trino: double
[3]
SELECT power(2, 0.5);
> trino: double
[1.4142135623730951]
SELECT pow(0, -1);
> trino: double
["Infinity"]
SELECT atan2(1, -1);
> trino: double
[2.356194490192345]
SELECT pi();
> trino: double
[3.141592653589793]
SELECT e();
> trino: double
[2.718281828459045]
SELECT ln(0);
> trino: double
["-Infinity"]
SELECT normal_cdf(0, 1, 1.96);
> trino approximately: double
[0.9750021048517796]
SELECT inverse_normal_cdf(1, 2, 0.3);
> trino: double
[-0.04880102541608178]

SELECT to_base(-255, 16);
> trino: varchar
["-ff"]
SELECT to_base(1, 1);
> trino refuses
SELECT from_base('-ff', 16);
> trino: bigint
[-255]
SELECT from_base('z', 10);
> trino refuses
SELECT random(1);
> trino: integer
[0]
SELECT random(3, 4);
> trino: integer
[3]
SELECT random(0);
> trino refuses

SELECT width_bucket(-1, 0, 10, 4);
> trino: bigint
[0]
SELECT width_bucket(-1, 10, 0, 4);
> trino: bigint
[5]
SELECT width_bucket(-1, ARRAY[0, 3, 5]);
> trino: bigint
[0]
SELECT width_bucket(0, 0, 10, 4);
> trino: bigint
[1]
SELECT width_bucket(0, 10, 0, 4);
> trino: bigint
[4]
SELECT width_bucket(0, ARRAY[0, 3, 5]);
> trino: bigint
[1]
SELECT width_bucket(3.3, 0, 10, 4);
> trino: bigint
[2]
SELECT width_bucket(3.3, 10, 0, 4);
> trino: bigint
[3]
SELECT width_bucket(3.3, ARRAY[0, 3, 5]);
> trino: bigint
[2]
SELECT width_bucket(10, 0, 10, 4);
> trino: bigint
[5]
SELECT width_bucket(10, 10, 0, 4);
> trino: bigint
[0]
SELECT width_bucket(10, ARRAY[0, 3, 5]);
> trino: bigint
[3]

SELECT bitwise_and(-12, 10);
> trino: bigint
[0]
SELECT bitwise_or(-12, 10);
> trino: bigint
[-2]
SELECT bitwise_xor(-12, 10);
> trino: bigint
[-2]

SELECT bitwise_left_shift(TINYINT '-7', 1);
> trino: tinyint
[-14]
SELECT bitwise_left_shift(TINYINT '-7', 30);
> trino: tinyint
[0]
SELECT bitwise_left_shift(TINYINT '-7', 64);
> trino: tinyint
[0]
SELECT bitwise_left_shift(-7, 1);
> trino: integer
[-14]
SELECT bitwise_left_shift(-7, 30);
> trino: integer
[1073741824]
SELECT bitwise_left_shift(-7, 64);
> trino: integer
[0]
SELECT bitwise_left_shift(BIGINT '7', 1);
> trino: bigint
[14]
SELECT bitwise_left_shift(BIGINT '7', 30);
> trino: bigint
[7516192768]
SELECT bitwise_left_shift(BIGINT '7', 64);
> trino: bigint
[0]
SELECT bitwise_right_shift(TINYINT '-7', 1);
> trino: tinyint
[124]
SELECT bitwise_right_shift(TINYINT '-7', 30);
> trino: tinyint
[0]
SELECT bitwise_right_shift(TINYINT '-7', 64);
> trino: tinyint
[0]
SELECT bitwise_right_shift(-7, 1);
> trino: integer
[2147483644]
SELECT bitwise_right_shift(-7, 30);
> trino: integer
[3]
SELECT bitwise_right_shift(-7, 64);
> trino: integer
[0]
SELECT bitwise_right_shift(BIGINT '7', 1);
> trino: bigint
[3]
SELECT bitwise_right_shift(BIGINT '7', 30);
> trino: bigint
[0]
SELECT bitwise_right_shift(BIGINT '7', 64);
> trino: bigint
[0]
SELECT bitwise_right_shift_arithmetic(TINYINT '-7', 1);
> trino: tinyint
[-4]
SELECT bitwise_right_shift_arithmetic(TINYINT '-7', 30);
> trino: tinyint
[-1]
SELECT bitwise_right_shift_arithmetic(TINYINT '-7', 64);
> trino: tinyint
[-1]
SELECT bitwise_right_shift_arithmetic(-7, 1);
> trino: integer
[-4]
SELECT bitwise_right_shift_arithmetic(-7, 30);
> trino: integer
[-1]
SELECT bitwise_right_shift_arithmetic(-7, 64);
> trino: integer
[-1]
SELECT bitwise_right_shift_arithmetic(BIGINT '7', 1);
> trino: bigint
[3]
SELECT bitwise_right_shift_arithmetic(BIGINT '7', 30);
> trino: bigint
[0]
SELECT bitwise_right_shift_arithmetic(BIGINT '7', 64);
> trino: bigint
[0]

SELECT bitwise_not(5);
> trino: bigint
[-6]
SELECT bit_count(-7, 8);
> trino: bigint
[6]
SELECT bit_count(-7, 64);
> trino: bigint
[62]
SELECT bit_count(300, 8);
> trino refuses

SELECT wilson_interval_lower(1, 5, 1.96);
> trino: double
[0.036223160969787456]
SELECT wilson_interval_lower(6, 5, 1.96);
> trino refuses
SELECT wilson_interval_upper(1, 5, 1.96);
> trino: double
[0.6244717358814612]
SELECT wilson_interval_upper(6, 5, 1.96);
> trino refuses

SELECT cosine_similarity(MAP(ARRAY['a', 'b'], ARRAY[1, 2]), MAP(ARRAY['b', 'c'], ARRAY[3, 4]));
> trino: double
[0.5366563145999494]
SELECT cosine_similarity(MAP(ARRAY['a', 'b'], ARRAY[1, 2]), MAP(ARRAY['b', 'c'], ARRAY[3, NULL]));
> trino: double
[null]
SELECT beta_cdf(3, 4, 0.3), beta_cdf(0.5, 20, 0.9), beta_cdf(2, 2, 0), beta_cdf(300, 400, 0.43);
> trino approximately: double, double, double, double
[0.2556899999999999, 1, 0, 0.5318676325256773]
SELECT round(inverse_beta_cdf(3, 4, 0.25), 6), inverse_beta_cdf(2, 5, 1);
> trino: double, double
[0.296917, 1]
SELECT parse_data_size('1B'), parse_data_size('2.3MB'), parse_data_size('69YB'), try(parse_data_size('1.5 kB'));
> trino: decimal(38,0), decimal(38,0), decimal(38,0), decimal(38,0)
[1, 2411724, 83415881553409413054726144, null]
SELECT ceil(log(3, 9)), ceil(log(3, 81)), log(3, 9) = 2, power(1, nan()), power(-1, infinity());
> trino: double, double, boolean, double, double
[2, 4, true, "NaN", "NaN"]
-- Later versions of Trino have these; the values follow from their definitions.
SELECT dot_product(ARRAY[1, 2], ARRAY[3, 4]), euclidean_distance(ARRAY[0, 0], ARRAY[3, 4]), cosine_similarity(ARRAY[3, 4], ARRAY[4, 3]), cosine_distance(ARRAY[1, 0], ARRAY[0, 1]);
> spec: double, double, double, double
[11, 5, 0.96, 1]
