package hive

import (
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/metastore"
)

// A serDe is a format, and the input formats that do nothing but find its records. Any other, such
// as Hudi's, chooses files in a way of its own.
type serDe struct {
	format table.Format
	inputs []string
}

var textInputs = []string{"TextInputFormat"}

// serDes go by the last part of the class's name, since Hive has moved some between packages.
var serDes = map[string]serDe{
	"ParquetHiveSerDe": {table.Parquet, []string{"MapredParquetInputFormat", "DeprecatedParquetInputFormat"}},
	"OrcSerde":         {table.ORC, []string{"OrcInputFormat"}},
	"AvroSerDe":        {table.Avro, []string{"AvroContainerInputFormat"}},
	"LazySimpleSerDe":  {table.Text, textInputs},
	"RegexSerDe":       {table.Text, textInputs},
	"OpenCSVSerde":     {table.CSV, textInputs},
	"JsonSerDe":        {table.JSON, textInputs},
}

func className(class string) string { return class[strings.LastIndexByte(class, '.')+1:] }

// formatOf returns the format of the files of t, or of one of its partitions.
func formatOf(t *metastore.Table, s metastore.Storage) (table.Format, error) {
	if handler := t.Parameters["storage_handler"]; handler != "" {
		return "", errs.Unsupportedf("the storage handler %s", handler)
	}
	if isSparkSource(t) {
		return sparkFormat(t)
	}
	known, ok := serDes[className(s.SerDe)]
	if !ok {
		return "", errs.Unsupportedf("the SerDe %q", s.SerDe)
	}
	if !slices.Contains(known.inputs, className(s.InputFormat)) && !isSymlinked(s) {
		return "", errs.Unsupportedf("the input format %q", s.InputFormat)
	}
	return known.format, nil
}

// mappingOf says how a file's columns are matched to the table's. Athena lets a table choose.
func mappingOf(file table.File) table.Mapping {
	byPosition := file.Format == table.Text || file.Format == table.CSV
	switch file.Format {
	case table.ORC:
		byPosition = !strings.EqualFold(file.Properties["orc.column.index.access"], "false")
	case table.Parquet:
		byPosition = isTrue(file.Properties["parquet.column.index.access"])
	}
	if byPosition {
		return table.ByPosition
	}
	return table.ByName
}
