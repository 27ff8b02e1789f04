package bind

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/errs"
)

// counterparts lists, by what to write here, the functions of other engines that do the same job.
// They are not taken as aliases, since most differ from ours or from each other in some detail.
var counterparts = map[string]string{
	"coalesce":                           "nvl isnull",
	"if(x IS NOT NULL, a, b)":            "nvl2",
	"if":                                 "iff iif",
	"CASE":                               "decode",
	"try(a / b)":                         "safe_divide div0 try_divide",
	"TRY_CAST":                           "safe_cast",
	"length":                             "len char_length character_length",
	"length(to_utf8(x))":                 "octet_length",
	"lower":                              "lcase",
	"upper":                              "ucase",
	"trim":                               "btrim",
	"strpos":                             "instr locate charindex index",
	"codepoint":                          "ascii unicode ord",
	"chr":                                "char",
	"starts_with":                        "startswith",
	"ends_with":                          "endswith",
	"substr":                             "mid",
	"split":                              "string_split string_to_array str_split",
	"split_part":                         "substring_index strtok",
	"format":                             "printf sprintf format_string",
	"levenshtein_distance":               "levenshtein editdistance",
	"regexp_replace with a lambda":       "initcap",
	"regexp_like":                        "regexp_matches regexp_contains rlike regexp regexp_full_match",
	"regexp_extract":                     "regexp_substr regexp_match",
	"regexp_position":                    "regexp_instr",
	"regexp_split":                       "regexp_split_to_array",
	"to_hex":                             "hex",
	"from_hex":                           "unhex",
	"to_base64":                          "base64",
	"from_base64":                        "unbase64",
	"sha256 or sha512":                   "sha2",
	"xxhash64":                           "hash farm_fingerprint spooky_hash_v2_32 spooky_hash_v2_64",
	"uuid":                               "gen_random_uuid generate_uuid newid",
	"truncate or date_trunc":             "trunc",
	"is_nan":                             "isnan",
	"now":                                "getdate sysdate current_datetime",
	"current_date":                       "today curdate",
	"date_add('day', n, x)":              "dateadd adddate timestampadd timestamp_add date_sub subdate",
	"date_add('month', n, x)":            "add_months",
	"date_diff('day', from, to)":         "datediff timestampdiff timestamp_diff age",
	"date_diff('month', from, to)":       "months_between",
	"extract(year FROM x)":               "date_part datepart",
	"date_trunc":                         "timestamp_trunc datetrunc time_bucket date_bin",
	"date_format or format_datetime":     "to_char strftime format_date format_timestamp dayname monthname",
	"date or date_parse":                 "to_date parse_date make_date",
	"date_parse or from_unixtime":        "to_timestamp strptime str_to_date parse_timestamp",
	"to_unixtime":                        "unix_timestamp unix_seconds epoch_ms",
	"day_of_week, which is 1 for Monday": "dayofweek weekday",
	"day_of_month":                       "dayofmonth",
	"day_of_year":                        "dayofyear",
	"week":                               "weekofyear",
	"last_day_of_month":                  "last_day eomonth",
	"at_timezone or with_timezone":       "convert_timezone convert_tz from_utc_timestamp to_utc_timestamp",
	"cardinality":                        "size array_length array_size",
	"contains":                           "array_contains list_contains array_has",
	"array_join":                         "array_to_string",
	"array_sort":                         "sort_array list_sort",
	"concat":                             "array_concat array_cat array_append list_concat",
	"transform":                          "list_transform",
	"filter":                             "list_filter array_filter",
	"reduce":                             "aggregate list_reduce array_sum list_sum",
	"element_at":                         "get try_element_at",
	"UNNEST in FROM":                     "explode posexplode explode_outer",
	"sequence, as a function or in TABLE(…)": "generate_series range generate_array generate_date_array",
	"ROW, and CAST to name its fields":       "struct named_struct struct_pack",
	"map(keys, values)":                      "map_from_arrays",
	"json_extract_scalar":                    "get_json_object json_extract_string json_extract_path_text jsonb_extract_path_text json_unquote",
	"CAST(x AS json)":                        "to_json to_jsonb to_json_string row_to_json",
	"json_parse, and CAST":                   "from_json parse_json",
	"json_object":                            "json_build_object jsonb_build_object",
	"CAST(array_agg(x) AS json)":             "json_agg jsonb_agg json_group_array",
	"array_agg":                              "collect_list list",
	"array_agg(DISTINCT x)":                  "collect_set",
	"listagg":                                "group_concat",
	"avg":                                    "mean",
	"count_if":                               "countif",
	"max_by":                                 "arg_max argmax",
	"min_by":                                 "arg_min argmin",
	"min_by or any_value":                    "first",
	"max_by or any_value":                    "last",
	"bool_or":                                "logical_or",
	"bool_and":                               "logical_and",
	"bitwise_and_agg":                        "bit_and",
	"bitwise_or_agg":                         "bit_or",
	"approx_most_frequent or histogram":      "mode approx_top_k",
	"histogram(width_bucket(…))":             "numeric_histogram",
	"percentile_cont":                        "percentile quantile_cont",
	"percentile_disc":                        "quantile quantile_disc",
	"approx_distinct":                        "approx_count_distinct approx_set empty_approx_set merge",
	"approx_percentile":                      "percentile_approx approx_quantile approx_quantiles qdigest_agg tdigest_agg value_at_quantile values_at_quantiles",
	"typeof":                                 "pg_typeof",
}

func counterpartHint(name string) string {
	for ours, theirs := range counterparts {
		if slices.Contains(strings.Fields(theirs), name) {
			return "; use " + ours
		}
	}
	return ""
}

func functionHint(name string) string {
	return cmp.Or(counterpartHint(name), errs.Suggest(name, functionNames()))
}
