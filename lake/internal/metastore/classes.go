package metastore

// Classes are the Java classes that stand for a file format.
type Classes struct {
	SerDe, InputFormat, OutputFormat string
}

const (
	hivePackage = "org.apache.hadoop.hive."
	textInput   = "org.apache.hadoop.mapred.TextInputFormat"
	textOutput  = hivePackage + "ql.io.HiveIgnoreKeyTextOutputFormat"
	// LazySerDe reads Hive's delimited text.
	LazySerDe = hivePackage + "serde2.lazy.LazySimpleSerDe"
)

// StorageFormats holds the classes of each format, under the name that Trino gives it.
var StorageFormats = map[string]Classes{
	"ORC": {hivePackage + "ql.io.orc.OrcSerde", hivePackage + "ql.io.orc.OrcInputFormat",
		hivePackage + "ql.io.orc.OrcOutputFormat"},
	"PARQUET": {hivePackage + "ql.io.parquet.serde.ParquetHiveSerDe", hivePackage + "ql.io.parquet.MapredParquetInputFormat",
		hivePackage + "ql.io.parquet.MapredParquetOutputFormat"},
	"AVRO": {hivePackage + "serde2.avro.AvroSerDe", hivePackage + "ql.io.avro.AvroContainerInputFormat",
		hivePackage + "ql.io.avro.AvroContainerOutputFormat"},
	"SEQUENCEFILE": {LazySerDe, "org.apache.hadoop.mapred.SequenceFileInputFormat",
		hivePackage + "ql.io.HiveSequenceFileOutputFormat"},
	"TEXTFILE":   {LazySerDe, textInput, textOutput},
	"REGEX":      {hivePackage + "serde2.RegexSerDe", textInput, textOutput},
	"CSV":        {hivePackage + "serde2.OpenCSVSerde", textInput, textOutput},
	"JSON":       {"org.apache.hive.hcatalog.data.JsonSerDe", textInput, textOutput},
	"OPENX_JSON": {"org.openx.data.jsonserde.JsonSerDe", textInput, textOutput},
}
