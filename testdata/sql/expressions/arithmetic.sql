-- Literals and arithmetic

SELECT 0;
> trino: integer
[0]
SELECT 2147483648;
> trino: bigint
[2147483648]
SELECT -2147483648;
> trino: integer
[-2147483648]
SELECT 9223372036854775807;
> trino: bigint
[9223372036854775807]
SELECT 0.0;
> trino: decimal(1,1)
[0.0]
SELECT .5;
> trino: decimal(1,1)
[0.5]
SELECT 5.;
> trino: decimal(1,0)
[5]
SELECT 00.50;
> trino: decimal(2,2)
[0.50]
SELECT 1e3;
> trino: double
[1000]
SELECT 1.5E-3;
> trino: double
[0.0015]
SELECT 0x1F;
> trino: integer
[31]
SELECT 1_000;
> trino: integer
[1000]
SELECT DECIMAL '-1.50';
> trino: decimal(3,2)
[-1.50]
SELECT REAL '1.1';
> trino: real
[1.1]
SELECT CHAR 'a ';
> trino: char(2)
["a "]
SELECT X'01ff';
> trino: varbinary
["01ff"]
SELECT TINYINT '3';
> trino: tinyint
[3]

SELECT 7 + 2;
> trino: integer
[9]
SELECT 7 + 0.3;
> trino: decimal(12,1)
[7.3]
SELECT 7 + SMALLINT '-3';
> trino: integer
[4]
SELECT 7 + 2.5e0;
> trino: double
[9.5]
SELECT 7 + 0.0000000000000000007;
> trino: decimal(30,19)
[7.0000000000000000007]
SELECT 7 - 2;
> trino: integer
[5]
SELECT 7 - 0.3;
> trino: decimal(12,1)
[6.7]
SELECT 7 - SMALLINT '-3';
> trino: integer
[10]
SELECT 7 - 2.5e0;
> trino: double
[4.5]
SELECT 7 - 0.0000000000000000007;
> trino: decimal(30,19)
[6.9999999999999999993]
SELECT 7 * 2;
> trino: integer
[14]
SELECT 7 * 0.3;
> trino: decimal(11,1)
[2.1]
SELECT 7 * SMALLINT '-3';
> trino: integer
[-21]
SELECT 7 * 2.5e0;
> trino: double
[17.5]
SELECT 7 * 0.0000000000000000007;
> trino: decimal(29,19)
[0.0000000000000000049]
SELECT 7 / 2;
> trino: integer
[3]
SELECT 7 / 0.3;
> trino: decimal(12,1)
[23.3]
SELECT 7 / SMALLINT '-3';
> trino: integer
[-2]
SELECT 7 / 2.5e0;
> trino: double
[2.8]
SELECT 7 / 0.0000000000000000007;
> trino refuses
SELECT 7 % 2;
> trino: integer
[1]
SELECT 7 % 0.3;
> trino: decimal(1,1)
[0.1]
SELECT 7 % SMALLINT '-3';
> trino: integer
[1]
SELECT 7 % 2.5e0;
> trino: double
[2]
SELECT 7 % 0.0000000000000000007;
> trino: decimal(19,19)
[0.0000000000000000000]
SELECT TINYINT '-7' + 2;
> trino: integer
[-5]
SELECT TINYINT '-7' + 0.3;
> trino: decimal(5,1)
[-6.7]
SELECT TINYINT '-7' + SMALLINT '-3';
> trino: smallint
[-10]
SELECT TINYINT '-7' + 2.5e0;
> trino: double
[-4.5]
SELECT TINYINT '-7' + 0.0000000000000000007;
> trino: decimal(23,19)
[-6.9999999999999999993]
SELECT TINYINT '-7' - 2;
> trino: integer
[-9]
SELECT TINYINT '-7' - 0.3;
> trino: decimal(5,1)
[-7.3]
SELECT TINYINT '-7' - SMALLINT '-3';
> trino: smallint
[-4]
SELECT TINYINT '-7' - 2.5e0;
> trino: double
[-9.5]
SELECT TINYINT '-7' - 0.0000000000000000007;
> trino: decimal(23,19)
[-7.0000000000000000007]
SELECT TINYINT '-7' * 2;
> trino: integer
[-14]
SELECT TINYINT '-7' * 0.3;
> trino: decimal(4,1)
[-2.1]
SELECT TINYINT '-7' * SMALLINT '-3';
> trino: smallint
[21]
SELECT TINYINT '-7' * 2.5e0;
> trino: double
[-17.5]
SELECT TINYINT '-7' * 0.0000000000000000007;
> trino: decimal(22,19)
[-0.0000000000000000049]
SELECT TINYINT '-7' / 2;
> trino: integer
[-3]
SELECT TINYINT '-7' / 0.3;
> trino: decimal(5,1)
[-23.3]
SELECT TINYINT '-7' / SMALLINT '-3';
> trino: smallint
[2]
SELECT TINYINT '-7' / 2.5e0;
> trino: double
[-2.8]
SELECT TINYINT '-7' / 0.0000000000000000007;
> trino refuses
SELECT TINYINT '-7' % 2;
> trino: integer
[-1]
SELECT TINYINT '-7' % 0.3;
> trino: decimal(1,1)
[-0.1]
SELECT TINYINT '-7' % SMALLINT '-3';
> trino: smallint
[-1]
SELECT TINYINT '-7' % 2.5e0;
> trino: double
[-2]
SELECT TINYINT '-7' % 0.0000000000000000007;
> trino: decimal(19,19)
[0.0000000000000000000]
SELECT BIGINT '7' + 2;
> trino: bigint
[9]
SELECT BIGINT '7' + 0.3;
> trino: decimal(21,1)
[7.3]
SELECT BIGINT '7' + SMALLINT '-3';
> trino: bigint
[4]
SELECT BIGINT '7' + 2.5e0;
> trino: double
[9.5]
SELECT BIGINT '7' + 0.0000000000000000007;
> trino: decimal(38,19)
[7.0000000000000000007]
SELECT BIGINT '7' - 2;
> trino: bigint
[5]
SELECT BIGINT '7' - 0.3;
> trino: decimal(21,1)
[6.7]
SELECT BIGINT '7' - SMALLINT '-3';
> trino: bigint
[10]
SELECT BIGINT '7' - 2.5e0;
> trino: double
[4.5]
SELECT BIGINT '7' - 0.0000000000000000007;
> trino: decimal(38,19)
[6.9999999999999999993]
SELECT BIGINT '7' * 2;
> trino: bigint
[14]
SELECT BIGINT '7' * 0.3;
> trino: decimal(20,1)
[2.1]
SELECT BIGINT '7' * SMALLINT '-3';
> trino: bigint
[-21]
SELECT BIGINT '7' * 2.5e0;
> trino: double
[17.5]
SELECT BIGINT '7' * 0.0000000000000000007;
> trino: decimal(38,19)
[0.0000000000000000049]
SELECT BIGINT '7' / 2;
> trino: bigint
[3]
SELECT BIGINT '7' / 0.3;
> trino: decimal(21,1)
[23.3]
SELECT BIGINT '7' / SMALLINT '-3';
> trino: bigint
[-2]
SELECT BIGINT '7' / 2.5e0;
> trino: double
[2.8]
SELECT BIGINT '7' / 0.0000000000000000007;
> trino refuses
SELECT BIGINT '7' % 2;
> trino: bigint
[1]
SELECT BIGINT '7' % 0.3;
> trino: decimal(1,1)
[0.1]
SELECT BIGINT '7' % SMALLINT '-3';
> trino: bigint
[1]
SELECT BIGINT '7' % 2.5e0;
> trino: double
[2]
SELECT BIGINT '7' % 0.0000000000000000007;
> trino: decimal(19,19)
[0.0000000000000000000]
SELECT -7.25 + 2;
> trino: decimal(13,2)
[-5.25]
SELECT -7.25 + 0.3;
> trino: decimal(4,2)
[-6.95]
SELECT -7.25 + SMALLINT '-3';
> trino: decimal(8,2)
[-10.25]
SELECT -7.25 + 2.5e0;
> trino: double
[-4.75]
SELECT -7.25 + 0.0000000000000000007;
> trino: decimal(21,19)
[-7.2499999999999999993]
SELECT -7.25 - 2;
> trino: decimal(13,2)
[-9.25]
SELECT -7.25 - 0.3;
> trino: decimal(4,2)
[-7.55]
SELECT -7.25 - SMALLINT '-3';
> trino: decimal(8,2)
[-4.25]
SELECT -7.25 - 2.5e0;
> trino: double
[-9.75]
SELECT -7.25 - 0.0000000000000000007;
> trino: decimal(21,19)
[-7.2500000000000000007]
SELECT -7.25 * 2;
> trino: decimal(13,2)
[-14.50]
SELECT -7.25 * 0.3;
> trino: decimal(4,3)
[-2.175]
SELECT -7.25 * SMALLINT '-3';
> trino: decimal(8,2)
[21.75]
SELECT -7.25 * 2.5e0;
> trino: double
[-18.125]
SELECT -7.25 * 0.0000000000000000007;
> trino: decimal(22,21)
[-0.000000000000000005075]
SELECT -7.25 / 2;
> trino: decimal(3,2)
[-3.63]
SELECT -7.25 / 0.3;
> trino: decimal(4,2)
[-24.17]
SELECT -7.25 / SMALLINT '-3';
> trino: decimal(3,2)
[2.42]
SELECT -7.25 / 2.5e0;
> trino: double
[-2.9]
SELECT -7.25 / 0.0000000000000000007;
> trino refuses
SELECT -7.25 % 2;
> trino: decimal(3,2)
[-1.25]
SELECT -7.25 % 0.3;
> trino: decimal(2,2)
[-0.05]
SELECT -7.25 % SMALLINT '-3';
> trino: decimal(3,2)
[-1.25]
SELECT -7.25 % 2.5e0;
> trino: double
[-2.25]
SELECT -7.25 % 0.0000000000000000007;
> trino: decimal(19,19)
[-0.0000000000000000006]
SELECT REAL '7.1' + 2;
> trino: real
[9.1]
SELECT REAL '7.1' + 0.3;
> trino: real
[7.4]
SELECT REAL '7.1' + SMALLINT '-3';
> trino: real
[4.1]
SELECT REAL '7.1' + 2.5e0;
> trino: double
[9.599999904632568]
SELECT REAL '7.1' + 0.0000000000000000007;
> trino: real
[7.1]
SELECT REAL '7.1' - 2;
> trino: real
[5.1]
SELECT REAL '7.1' - 0.3;
> trino: real
[6.7999997]
SELECT REAL '7.1' - SMALLINT '-3';
> trino: real
[10.1]
SELECT REAL '7.1' - 2.5e0;
> trino: double
[4.599999904632568]
SELECT REAL '7.1' - 0.0000000000000000007;
> trino: real
[7.1]
SELECT REAL '7.1' * 2;
> trino: real
[14.2]
SELECT REAL '7.1' * 0.3;
> trino: real
[2.13]
SELECT REAL '7.1' * SMALLINT '-3';
> trino: real
[-21.3]
SELECT REAL '7.1' * 2.5e0;
> trino: double
[17.74999976158142]
SELECT REAL '7.1' * 0.0000000000000000007;
> trino: real
[4.9699997e-18]
SELECT REAL '7.1' / 2;
> trino: real
[3.55]
SELECT REAL '7.1' / 0.3;
> trino: real
[23.666666]
SELECT REAL '7.1' / SMALLINT '-3';
> trino: real
[-2.3666666]
SELECT REAL '7.1' / 2.5e0;
> trino: double
[2.839999961853027]
SELECT REAL '7.1' / 0.0000000000000000007;
> trino: real
[1.0142857e+19]
SELECT REAL '7.1' % 2;
> trino: real
[1.0999999]
SELECT REAL '7.1' % 0.3;
> trino: real
[0.19999963]
SELECT REAL '7.1' % SMALLINT '-3';
> trino: real
[1.0999999]
SELECT REAL '7.1' % 2.5e0;
> trino: double
[2.0999999046325684]
SELECT REAL '7.1' % 0.0000000000000000007;
> trino: real
[1.182677e-20]
SELECT 7.5e0 + 2;
> trino: double
[9.5]
SELECT 7.5e0 + 0.3;
> trino: double
[7.8]
SELECT 7.5e0 + SMALLINT '-3';
> trino: double
[4.5]
SELECT 7.5e0 + 2.5e0;
> trino: double
[10]
SELECT 7.5e0 + 0.0000000000000000007;
> trino: double
[7.5]
SELECT 7.5e0 - 2;
> trino: double
[5.5]
SELECT 7.5e0 - 0.3;
> trino: double
[7.2]
SELECT 7.5e0 - SMALLINT '-3';
> trino: double
[10.5]
SELECT 7.5e0 - 2.5e0;
> trino: double
[5]
SELECT 7.5e0 - 0.0000000000000000007;
> trino: double
[7.5]
SELECT 7.5e0 * 2;
> trino: double
[15]
SELECT 7.5e0 * 0.3;
> trino: double
[2.25]
SELECT 7.5e0 * SMALLINT '-3';
> trino: double
[-22.5]
SELECT 7.5e0 * 2.5e0;
> trino: double
[18.75]
SELECT 7.5e0 * 0.0000000000000000007;
> trino: double
[5.2500000000000006e-18]
SELECT 7.5e0 / 2;
> trino: double
[3.75]
SELECT 7.5e0 / 0.3;
> trino: double
[25]
SELECT 7.5e0 / SMALLINT '-3';
> trino: double
[-2.5]
SELECT 7.5e0 / 2.5e0;
> trino: double
[3]
SELECT 7.5e0 / 0.0000000000000000007;
> trino: double
[1.0714285714285713e+19]
SELECT 7.5e0 % 2;
> trino: double
[1.5]
SELECT 7.5e0 % 0.3;
> trino: double
[2.7755575615628914e-16]
SELECT 7.5e0 % SMALLINT '-3';
> trino: double
[1.5]
SELECT 7.5e0 % 2.5e0;
> trino: double
[0]
SELECT 7.5e0 % 0.0000000000000000007;
> trino: double
[6.814564889679936e-19]
SELECT 12345678901234567890.12 + 2;
> trino: decimal(23,2)
[12345678901234567892.12]
SELECT 12345678901234567890.12 + 0.3;
> trino: decimal(23,2)
[12345678901234567890.42]
SELECT 12345678901234567890.12 + SMALLINT '-3';
> trino: decimal(23,2)
[12345678901234567887.12]
SELECT 12345678901234567890.12 + 2.5e0;
> trino: double
[1.2345678901234567e+19]
SELECT 12345678901234567890.12 + 0.0000000000000000007;
> trino refuses
SELECT 12345678901234567890.12 - 2;
> trino: decimal(23,2)
[12345678901234567888.12]
SELECT 12345678901234567890.12 - 0.3;
> trino: decimal(23,2)
[12345678901234567889.82]
SELECT 12345678901234567890.12 - SMALLINT '-3';
> trino: decimal(23,2)
[12345678901234567893.12]
SELECT 12345678901234567890.12 - 2.5e0;
> trino: double
[1.2345678901234567e+19]
SELECT 12345678901234567890.12 - 0.0000000000000000007;
> trino refuses
SELECT 12345678901234567890.12 * 2;
> trino: decimal(32,2)
[24691357802469135780.24]
SELECT 12345678901234567890.12 * 0.3;
> trino: decimal(23,3)
[3703703670370370367.036]
SELECT 12345678901234567890.12 * SMALLINT '-3';
> trino: decimal(27,2)
[-37037036703703703670.36]
SELECT 12345678901234567890.12 * 2.5e0;
> trino: double
[3.0864197253086417e+19]
SELECT 12345678901234567890.12 * 0.0000000000000000007;
> trino: decimal(38,21)
[8.641975230864197523084]
SELECT 12345678901234567890.12 / 2;
> trino: decimal(22,2)
[6172839450617283945.06]
SELECT 12345678901234567890.12 / 0.3;
> trino: decimal(23,2)
[41152263004115226300.40]
SELECT 12345678901234567890.12 / SMALLINT '-3';
> trino: decimal(22,2)
[-4115226300411522630.04]
SELECT 12345678901234567890.12 / 2.5e0;
> trino: double
[4.938271560493827e+18]
SELECT 12345678901234567890.12 / 0.0000000000000000007;
> trino refuses
SELECT 12345678901234567890.12 % 2;
> trino: decimal(12,2)
[0.12]
SELECT 12345678901234567890.12 % 0.3;
> trino: decimal(2,2)
[0.12]
SELECT 12345678901234567890.12 % SMALLINT '-3';
> trino: decimal(7,2)
[0.12]
SELECT 12345678901234567890.12 % 2.5e0;
> trino: double
[0.5]
SELECT 12345678901234567890.12 % 0.0000000000000000007;
> trino: decimal(19,19)
[0.0000000000000000000]

SELECT 1 / 0;
> trino refuses
SELECT 1 % 0;
> trino refuses
SELECT 1.0 / 0;
> trino refuses
SELECT 1.0 % 0;
> trino refuses
SELECT 1e0 / 0;
> trino: double
["Infinity"]
SELECT 1e0 % 0;
> trino: double
["NaN"]
SELECT REAL '0' / 0;
> trino: real
["NaN"]
SELECT REAL '0' % 0;
> trino: real
["NaN"]

SELECT 2147483647 + 1;
> trino refuses
SELECT -2147483648 - 1;
> trino refuses
SELECT 65536 * 65536;
> trino refuses
-- Trino 434 gives an INTEGER of 2147483648.
SELECT -2147483648 / -1;
> error data: overflow
SELECT 9223372036854775807 * 2;
> trino refuses
SELECT -9223372036854775808 / -1;
> trino refuses
SELECT -9223372036854775808 % -1;
> trino: bigint
[0]
SELECT -(TINYINT '-128');
> trino refuses

SELECT DECIMAL '99999999999999999999999999999999999999' + 1;
> trino refuses
SELECT DECIMAL '99999999999999999999999999999999999999' - 1;
> trino: decimal(38,0)
[99999999999999999999999999999999999998]
SELECT DECIMAL '99999999999999999999999999999999999999' * 2;
> trino refuses
SELECT DECIMAL '99999999999999999999999999999999999999' * -1;
> trino: decimal(38,0)
[-99999999999999999999999999999999999999]
SELECT DECIMAL '99999999999999999999999999999999999999' / 7;
> trino: decimal(38,0)
[14285714285714285714285714285714285714]
SELECT DECIMAL '99999999999999999999999999999999999999' / 0.5;
> trino refuses
SELECT DECIMAL '99999999999999999999999999999999999999' % 0.7;
> trino: decimal(1,1)
[0.3]
SELECT DECIMAL '99999999999999999999999999999999999999' / 3.000;
> trino refuses

SELECT CAST(1 AS decimal(38,20)) / CAST(3 AS decimal(38,18));
> trino: decimal(38,20)
[0.33333333333333333333]
SELECT CAST(1 AS decimal(38,20)) * CAST(3 AS decimal(38,18));
> trino refuses
SELECT CAST(1 AS decimal(38,20)) % CAST(3 AS decimal(38,18));
> trino: decimal(38,20)
[1.00000000000000000000]
SELECT CAST(-2 AS decimal(38,20)) / CAST(3 AS decimal(38,18));
> trino: decimal(38,20)
[-0.66666666666666666667]
SELECT CAST(-2 AS decimal(38,20)) * CAST(3 AS decimal(38,18));
> trino refuses
SELECT CAST(-2 AS decimal(38,20)) % CAST(3 AS decimal(38,18));
> trino: decimal(38,20)
[-2.00000000000000000000]

SELECT 1 + NULL;
> trino: integer
[null]
SELECT -1.5;
> trino: decimal(2,1)
[-1.5]
SELECT +2;
> trino: integer
[2]
SELECT mod(7, -3);
> trino: integer
[1]
SELECT mod(-7.5, 2);
> trino: decimal(2,1)
[-1.5]
SELECT mod(7.5e0, 2);
> trino: double
[1.5]
