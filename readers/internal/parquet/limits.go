package parquet

// Limits on what a file may ask of us, each far above what writers produce.
const (
	maxFooterBytes = 128 << 20
	maxSchemaNodes = 250_000
	maxPageBytes   = 512 << 20 // compressed or not
	maxHeaderBytes = 16 << 20
	maxBatchValues = 16 << 20 // of one leaf
	maxIndexBytes  = 16 << 20 // a larger page index or bloom filter goes unused
)
