package agg

var aggregates = map[string]definition{
	"count":    {"(*) or count(x)", "The number of rows, or of values that are not NULL.", 0, 1, bindCount},
	"count_if": {"(boolean)", "The number of true values.", 1, 1, bindCountIf},
	"sum":      {"(number or interval)", "The sum: exact for integers and decimals, where overflow is an error.", 1, 1, bindSum},
	"avg":      {"(number or interval)", "The mean: DOUBLE for integers, else of the argument's type.", 1, 1, bindAvg},

	"min":       {"(x[, n])", "The least value, or an array of the n least.", 1, 2, bindExtreme(least)},
	"max":       {"(x[, n])", "The greatest value, or an array of the n greatest. NaN counts as the least.", 1, 2, bindExtreme(greatest)},
	"min_by":    {"(x, y[, n])", "The x of the row with the least y, or an array of n such.", 2, 3, bindExtremeBy(least)},
	"max_by":    {"(x, y[, n])", "The x of the row with the greatest y, or an array of n such.", 2, 3, bindExtremeBy(greatest)},
	"any_value": {"(x)", "Some value that is not NULL.", 1, 1, bindAnyValue},
	"arbitrary": {"(x)", "The same as any_value.", 1, 1, bindAnyValue},

	"bool_and":        {"(boolean)", "Whether every value is true.", 1, 1, bindLogical(least)},
	"every":           {"(boolean)", "The same as bool_and.", 1, 1, bindLogical(least)},
	"bool_or":         {"(boolean)", "Whether any value is true.", 1, 1, bindLogical(greatest)},
	"bitwise_and_agg": {"(integer)", "The bits set in every value.", 1, 1, bindBitwise(func(a, b int64) int64 { return a & b })},
	"bitwise_or_agg":  {"(integer)", "The bits set in any value.", 1, 1, bindBitwise(func(a, b int64) int64 { return a | b })},
	"bitwise_xor_agg": {"(integer)", "The bits set in an odd number of values.", 1, 1, bindBitwise(func(a, b int64) int64 { return a ^ b })},

	"array_agg":    {"(x)", "An array of the values, NULLs included.", 1, 1, bindArrayAgg},
	"listagg":      {"(text[, separator]) WITHIN GROUP (ORDER BY …)", "The values joined into one string.", 1, 2, bindListagg},
	"map_agg":      {"(key, value)", "A map with the first value of each key.", 2, 2, bindMapAgg},
	"multimap_agg": {"(key, value)", "A map with an array of the values of each key.", 2, 2, bindMultimapAgg},
	"map_union":    {"(map)", "The union of maps, with the first value of each key.", 1, 1, bindMapUnion},
	"histogram":    {"(x)", "A map from each value to its count.", 1, 1, bindHistogram},

	"approx_distinct":   {"(x[, error])", "An estimate of count(DISTINCT x), with a standard error of 2.3% by default.", 1, 2, bindApproxDistinct},
	"approx_percentile": {"(number[, weight], fraction or array of fractions)", "The value at that fraction of the sorted input. It is exact up to 1,024 values, and beyond that estimated from a t-digest.", 2, 3, bindPercentile},

	"string_agg":           {"(text, separator [ORDER BY …])", "The same as listagg.", 2, 2, bindListagg},
	"checksum":             {"(x)", "Eight bytes that depend on the values, and not on their order.", 1, 1, bindChecksum},
	"approx_most_frequent": {"(buckets, x, capacity)", "A map from so many of the commonest values to their counts. It is exact, whatever the capacity.", 3, 3, bindMostFrequent},
	"median":               {"(number)", "The middle value, or the mean of the two, as DOUBLE.", 1, 1, bindMedian},
	"percentile_cont":      {"(fraction or array of fractions) WITHIN GROUP (ORDER BY number)", "The exact percentile, between two values if need be, as DOUBLE.", 2, 3, bindContinuous},
	"percentile_disc":      {"(fraction or array of fractions) WITHIN GROUP (ORDER BY x)", "The first value at or past that fraction of the rows.", 2, 3, bindDiscrete},

	"variance":       {"(number)", "The same as var_samp.", 1, 1, bindMoments(sampleVariance)},
	"var_samp":       {"(number)", "The sample variance.", 1, 1, bindMoments(sampleVariance)},
	"var_pop":        {"(number)", "The population variance.", 1, 1, bindMoments(populationVariance)},
	"stddev":         {"(number)", "The same as stddev_samp.", 1, 1, bindMoments(rootOf(sampleVariance))},
	"stddev_samp":    {"(number)", "The sample standard deviation.", 1, 1, bindMoments(rootOf(sampleVariance))},
	"stddev_pop":     {"(number)", "The population standard deviation.", 1, 1, bindMoments(rootOf(populationVariance))},
	"skewness":       {"(number)", "The skewness.", 1, 1, bindMoments(skewness)},
	"kurtosis":       {"(number)", "The excess kurtosis.", 1, 1, bindMoments(kurtosis)},
	"geometric_mean": {"(number)", "The geometric mean.", 1, 1, bindGeometricMean},
	"corr":           {"(y, x)", "The correlation coefficient.", 2, 2, bindPairs(correlation)},
	"covar_samp":     {"(y, x)", "The sample covariance.", 2, 2, bindPairs(sampleCovariance)},
	"covar_pop":      {"(y, x)", "The population covariance.", 2, 2, bindPairs(populationCovariance)},
	"regr_slope":     {"(y, x)", "The slope of the least-squares line.", 2, 2, bindPairs(slope)},
	"regr_intercept": {"(y, x)", "The intercept of the least-squares line.", 2, 2, bindPairs(intercept)},
}
