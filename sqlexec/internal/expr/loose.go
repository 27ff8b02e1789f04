package expr

import (
	"encoding/hex"
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/lakesql/lakesql/internal/cast"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
)

// Text returns a string literal. It takes the type of what it meets, because some libraries
// write every argument as one.
func Text(s string) *Expr {
	return Argument(page.Sized(page.Varchar, utf8.RuneCountInString(s)), page.TextValue(s))
}

// Argument returns a bound argument. Go has fewer types than SQL, so it takes the type of what it meets.
func Argument(t *page.Type, v page.Value) *Expr {
	e := Const(t, v)
	if t.Kind == page.Array && v.IsNull() { // a nil slice is NULL for any type, but has no elements for IN
		e.Type, e.parts = page.Of(page.Unknown), []*Expr{}
	}
	if v.IsNull() && t.Kind != page.Array {
		return Null()
	}
	if e.loose = !v.IsNull(); t.Kind == page.Array && len(v.Items()) > 0 {
		e.loose = false
		for _, item := range v.Items() {
			e.parts = append(e.parts, Argument(t.Fields[0].Type, item))
		}
	}
	return e
}

// fields returns what a ROW or ARRAY constructor was given, or nil if that is not known.
func (e *Expr) fields() []*Expr {
	if e.isCall("row") {
		return e.Args
	}
	return e.parts
}

func (e *Expr) hasLoose() bool { return e.loose || slices.ContainsFunc(e.fields(), (*Expr).hasLoose) }

// adapt gives what is loose in e a type that goes with t. It loses no digit, so the type need not be t itself.
func (b *Builder) adapt(e *Expr, t *page.Type) (*Expr, error) {
	switch {
	case !e.hasLoose() || t.Kind == page.Unknown:
		return e, nil
	case !e.loose:
		return b.adaptFields(e, t)
	}
	switch kind := e.Type.Kind; {
	case t.IsNested() && (kind == page.JSON || kind == t.Kind && !cast.Implicit(e.Type, t)):
		return b.cast(e, t, cast.Assign)
	case kind == t.Kind:
	case e.nanos != nil:
		return b.adapt(e.nanos, t)
	case e.isMisencoded() && t.Kind != page.UUID:
		return nil, notUTF8(e.Value.Text())
	case t.Kind == page.JSON && (e.Type.IsNumeric() || kind == page.Boolean || kind == page.Varchar && strings.IndexAny(e.Value.Text(), `{["`) != 0):
		return b.convert(e, t), nil // a scalar, as in json_extract(doc, path) = ?
	case kind == page.JSON && t.IsText():
		return Text(e.Value.Text()), nil
	case kind == page.Varbinary && t.Kind == page.UUID && len(e.Value.Text()) == 16:
		return Const(t, e.Value), nil
	case kind == page.Varchar || kind == page.Varbinary:
		return b.adaptText(e.Value.Text(), t)
	case kind == page.Double && t.Kind == page.Real:
		return b.convert(e, t), nil
	case kind == page.Double && t.Kind == page.Decimal:
		if exact, err := decimalLiteral(strconv.FormatFloat(e.Value.Float(), 'f', -1, 64)); err == nil {
			return exact, nil
		}
	case kind == page.TimestampTZ:
		return b.adaptInstant(e, t), nil
	case kind == page.UUID && (t.IsText() || t.Kind == page.Varbinary):
		return b.convert(e, page.Of(t.Kind)), nil
	}
	return e, nil
}

func (b *Builder) adaptFields(e *Expr, t *page.Type) (_ *Expr, err error) {
	fields := slices.Clone(e.fields())
	if e.Type.Kind != t.Kind || t.Kind == page.Row && len(fields) != len(t.Fields) {
		return e, nil
	}
	for i, field := range fields {
		if fields[i], err = b.adapt(field, t.Fields[min(i, len(t.Fields)-1)].Type); err != nil {
			return nil, err
		}
	}
	return b.form(t.Kind.String(), fields)
}

func (b *Builder) adaptText(text string, t *page.Type) (*Expr, error) {
	switch t.Kind {
	case page.Varchar, page.Char:
		return Text(text), nil
	case page.TinyInt, page.SmallInt, page.Integer, page.BigInt, page.Decimal:
		if n, err := strconv.ParseInt(text, 10, 64); err == nil {
			return integerLiteral(n), nil
		}
		if e, err := decimalLiteral(text); err == nil {
			return e, nil
		}
	case page.Varbinary:
		if digits, ok := strings.CutPrefix(text, `\x`); ok { // as PostgreSQL's clients write bytes
			if data, err := hex.DecodeString(digits); err == nil {
				text = string(data)
			}
		}
	case page.Date, page.Time, page.Timestamp, page.TimestampTZ:
		if own := cast.TypeOfTime(text); own != nil && (own.Kind == page.TimestampTZ || (own.Kind == page.Time) == (t.Kind == page.Time)) {
			v, err := cast.Parse(text, own, b.Zone)
			if err != nil {
				return nil, err
			}
			return b.adapt(Argument(own, v), t)
		}
	}
	v, err := cast.Parse(text, t, b.Zone)
	if err != nil {
		return nil, errs.New(errs.Invalid, "expected type %s, not varchar: %w", t, err)
	}
	return Const(t, v), nil
}

// adaptInstant reads an instant as the driver would have returned a TIMESTAMP, in UTC, so that a
// scanned value finds its own row. For a DATE or TIME, what counts is the clock of its own zone.
func (b *Builder) adaptInstant(e *Expr, t *page.Type) *Expr {
	switch wall := cast.Wall(e.Value.Stamp()); {
	case t.Kind == page.Date && wall.Nanos == 0 && wall.Micros%(page.SecondsPerDay*1e6) == 0:
		return b.convert(e, t)
	case t.Kind == page.Date:
		return b.convert(e, page.Sized(page.Timestamp, e.Type.Precision))
	case t.Kind == page.Time:
		return b.convert(e, page.Sized(page.Time, e.Type.Precision))
	case t.Kind == page.Timestamp:
		return Const(page.Sized(page.Timestamp, e.Type.Precision), page.StampValue(page.StampOf(e.Value.Stamp().Time())))
	}
	return e
}

// asStored drops from a loose time what x has no room for, as INSERT does, so that a row equals the
// value that made it. A bound of a range stays exact: 23:59:59.999999999 must not take in midnight.
func (b *Builder) asStored(e, x *Expr, op string) *Expr {
	if !e.loose || isOrdering(op) || x.Op == OpConst || x.Type.Kind < page.Date || x.Type.Kind > page.TimestampTZ {
		return e
	}
	switch adapted, err := b.adapt(e, x.Type); {
	case err != nil || adapted.Type.Kind != page.Time && adapted.Type.Storage() != page.StoreStamp:
	case x.Type.Kind == page.Date:
		return b.convert(adapted, x.Type)
	case adapted.Type.Precision > x.Type.Precision:
		return b.convert(adapted, page.Sized(adapted.Type.Kind, x.Type.Precision))
	}
	return e
}

// isMisencoded reports whether e is an argument that can only be binary, since it is not UTF-8.
func (e *Expr) isMisencoded() bool {
	return e.loose && e.Type.Kind == page.Varbinary && !utf8.ValidString(e.Value.Text())
}

func notUTF8(text string) error {
	return errs.New(errs.Invalid, "the argument %.40q is not valid UTF-8, so it can only be VARBINARY: convert it from its encoding first", text)
}

func isUTF8(t *page.Type, v page.Value) bool {
	for i, item := range v.Items() {
		if !isUTF8(t.Fields[i%len(t.Fields)].Type, item) {
			return false
		}
	}
	return t.Kind == page.Varbinary || t.Kind == page.UUID || utf8.ValidString(v.Text())
}

// Bound returns an argument of a statement. A Go string may hold any bytes, but a VARCHAR cannot.
func Bound(t *page.Type, v page.Value) (*Expr, error) {
	switch {
	case t == page.Duration:
		e := Argument(page.Of(page.IntervalDay), page.IntValue(time.Duration(v.Int()).Round(time.Millisecond).Milliseconds()))
		e.nanos = Argument(t, v)
		return e, nil
	case isUTF8(t, v):
		return Argument(t, v), nil
	case t.Kind == page.Varchar:
		return Argument(page.Of(page.Varbinary), v), nil
	}
	return nil, notUTF8(page.Format(t, v))
}

// guesses yields args with each choice of their loose values read as the type that they look like.
func (b *Builder) guesses(args []*Expr) iter.Seq[[]*Expr] {
	const mostGuessed = 4
	var positions []int
	var guessed []*Expr
	for i, arg := range args {
		if guess := b.guess(arg); guess != nil && len(guessed) < mostGuessed {
			positions, guessed = append(positions, i), append(guessed, guess)
		}
	}
	return func(yield func([]*Expr) bool) {
		for choice := 1; choice < 1<<len(guessed); choice++ {
			tried := slices.Clone(args)
			for n, i := range positions {
				if choice>>n&1 == 1 {
					tried[i] = guessed[n]
				}
			}
			if !yield(tried) {
				return
			}
		}
	}
}

func (b *Builder) guess(e *Expr) *Expr {
	switch v := e.Value; {
	case e.Type.Spells != nil:
		return b.Spelt(e)
	case !e.loose || e.isMisencoded():
	case e.nanos != nil:
		return e.nanos
	case e.Type.Kind == page.Double && v.Float() == math.Trunc(v.Float()) && math.Abs(v.Float()) < 1<<53:
		return BigInt(int64(v.Float()))
	case e.Type.Kind == page.Varbinary:
		return Text(v.Text())
	case e.Type.Kind == page.Varchar:
		for _, t := range []*page.Type{page.Of(page.BigInt), cast.TypeOfTime(v.Text()), page.Of(page.UUID)} {
			if t == nil {
				continue
			}
			if guess, err := b.adaptText(v.Text(), t); err == nil {
				return guess
			}
		}
	}
	return nil
}
