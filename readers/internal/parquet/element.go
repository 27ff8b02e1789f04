package parquet

import pq "github.com/parquet-go/parquet-go/format"

// An annotation is a logical type, numbered as in the LogicalType union.
type annotation int

const (
	asString    annotation = 1
	asMap       annotation = 2
	asList      annotation = 3
	asEnum      annotation = 4
	asDecimal   annotation = 5
	asDate      annotation = 6
	asTime      annotation = 7
	asTimestamp annotation = 8
	asInterval  annotation = 9 // reserved in the union; it exists only as a converted type
	asInteger   annotation = 10
	asNull      annotation = 11
	asJSON      annotation = 12
	asUUID      annotation = 14
	asFloat16   annotation = 15
	asVariant   annotation = 16
)

// logical is an annotation with its parameters.
type logical struct {
	annotation annotation
	digits     int // of a decimal, or of a fraction of a second
	scale      int
	bits       int
	unsigned   bool
	utc        bool
}

// convertedTypes spells the older ConvertedType enumeration as logical types.
var convertedTypes = map[int32]logical{
	0:  {annotation: asString},
	1:  {annotation: asMap},
	2:  {annotation: asMap}, // MAP_KEY_VALUE, which some writers put on the outer group
	3:  {annotation: asList},
	4:  {annotation: asEnum},
	5:  {annotation: asDecimal},
	6:  {annotation: asDate},
	7:  {annotation: asTime, digits: 3},
	8:  {annotation: asTime, digits: 6},
	9:  {annotation: asTimestamp, digits: 3, utc: true},
	10: {annotation: asTimestamp, digits: 6, utc: true},
	11: {annotation: asInteger, bits: 8, unsigned: true},
	12: {annotation: asInteger, bits: 16, unsigned: true},
	13: {annotation: asInteger, bits: 32, unsigned: true},
	14: {annotation: asInteger, bits: 64, unsigned: true},
	15: {annotation: asInteger, bits: 8},
	16: {annotation: asInteger, bits: 16},
	17: {annotation: asInteger, bits: 32},
	18: {annotation: asInteger, bits: 64},
	19: {annotation: asJSON},
	21: {annotation: asInterval},
}

// element is one node of the schema as the footer lists it: depth first.
type element struct {
	logical
	name       string
	physical   pq.Type
	primitive  bool
	length     int // of a FIXED_LEN_BYTE_ARRAY
	repetition pq.FieldRepetitionType
	children   int
	id         int
	hasID      bool
}

func parseElement(t *thrift) (e element) {
	var converted logical
	var digits, scale int
	for id := range t.fields() {
		switch id {
		case 1:
			e.physical, e.primitive = pq.Type(t.int32()), true
		case 2:
			e.length = int(t.int32())
		case 3:
			e.repetition = pq.FieldRepetitionType(t.int32())
		case 4:
			e.name = string(t.bytes())
		case 5:
			e.children = int(t.int32())
		case 6:
			converted = convertedTypes[t.int32()]
		case 7:
			scale = int(t.int32())
		case 8:
			digits = int(t.int32())
		case 9:
			e.id = int(t.int32())
			e.hasID = e.id >= 0 // Arrow has written -1 for none
		case 10:
			e.logical = parseLogical(t)
		}
	}
	if converted.annotation == asDecimal {
		converted.digits, converted.scale = digits, scale
	}
	if e.annotation == 0 {
		e.logical = converted
	}
	e.primitive = e.primitive && e.children == 0
	return e
}

func parseLogical(t *thrift) (l logical) {
	for kind := range t.fields() {
		l.annotation = annotation(kind)
		for id := range t.fields() {
			l.parseParameter(t, id)
		}
	}
	return l
}

func (l *logical) parseParameter(t *thrift, id int) {
	temporal := l.annotation == asTime || l.annotation == asTimestamp
	switch {
	case l.annotation == asDecimal && id == 1:
		l.scale = int(t.int32())
	case l.annotation == asDecimal && id == 2:
		l.digits = int(t.int32())
	case l.annotation == asInteger && id == 1:
		l.bits = int(t.int32())
	case l.annotation == asInteger && id == 2:
		l.unsigned = !t.bool()
	case temporal && id == 1:
		l.utc = t.bool()
	case temporal && id == 2:
		for unit := range t.fields() {
			l.digits = 3 * unit // MILLIS is 1, MICROS 2 and NANOS 3
		}
	}
}
