package fn

import "github.com/lakesql/lakesql/internal/page"

// The getters read an argument in the current row. Text is valid only during the call.

func (k *Kernel) at(a int) (*page.Block, int) { return k.args[a].At(k.i) }
func (k *Kernel) has(a int) bool              { return a < len(k.args) }
func (k *Kernel) isNull(a int) bool           { return k.args[a].IsNull(k.i) }
func (k *Kernel) int(a int) int64             { b, i := k.at(a); return b.Ints[i] }
func (k *Kernel) float(a int) float64         { b, i := k.at(a); return b.Floats[i] }
func (k *Kernel) decimal(a int) page.Int128   { b, i := k.at(a); return b.Decimal(i) }
func (k *Kernel) stamp(a int) page.Stamp      { b, i := k.at(a); return b.Stamps[i] }
func (k *Kernel) text(a int) string           { b, i := k.at(a); return b.Text(i) }
func (k *Kernel) bytes(a int) []byte          { b, i := k.at(a); return b.Bytes(i) }

func (k *Kernel) intOr(a int, absent int64) int64 {
	if k.has(a) {
		return k.int(a)
	}
	return absent
}

func (k *Kernel) textOr(a int, absent string) string {
	if k.has(a) {
		return k.text(a)
	}
	return absent
}

// A list is the elements of one ARRAY, or the keys and values of one MAP.
type list struct {
	items, values *page.Block
	from, to      int
}

func (l list) len() int { return l.to - l.from }

func (k *Kernel) list(a int) list { return listAt(k.at(a)) }

func listAt(b *page.Block, i int) list {
	from, to := b.Span(i)
	return list{b.Children[0], b.Children[len(b.Children)-1], from, to}
}

// The setters end the current row. They return a nil error, for a body to return in turn.

func (k *Kernel) putNull() error          { k.out.AppendNull(); return nil }
func (k *Kernel) putBool(v bool) error    { k.out.AppendBool(v); return nil }
func (k *Kernel) putInt(v int64) error    { k.out.AppendInt(v); return nil }
func (k *Kernel) putText(v string) error  { k.out.AppendText(v); return nil }
func (k *Kernel) putBytes(v []byte) error { k.out.AppendBytes(v); return nil }

func (k *Kernel) putFrom(b *page.Block, i int) error { k.out.AppendFrom(b, i); return nil }

// putData takes k.out.Data with the result appended to it.
func (k *Kernel) putData(data []byte) error {
	k.out.Data = data
	k.out.EndBytes()
	return nil
}

// putNested ends a row of what has been appended to the children of k.out.
func (k *Kernel) putNested() error { k.out.EndNested(); return nil }

func (k *Kernel) putFloat(v float64) error {
	if k.Result.Kind == page.Real {
		v = float64(float32(v))
	}
	k.out.AppendFloat(v)
	return nil
}

// putDecimal takes the result of a step that reports overflow.
func (k *Kernel) putDecimal(v page.Int128, ok bool) error {
	if !ok || !v.Fits(k.Result.Precision) {
		return k.overflow()
	}
	k.out.AppendDecimal(v)
	return nil
}

// identity is the body of a function that returns its first argument.
func identity(k *Kernel) error { return k.putFrom(k.at(0)) }

func (k *Kernel) putTextIf(v string, ok bool) error {
	if !ok {
		return k.putNull()
	}
	return k.putText(v)
}

// putDecoded is putData for a decoder that can refuse its input.
func (k *Kernel) putDecoded(data []byte, err error) error {
	if err != nil {
		return k.fail("%v", err)
	}
	return k.putData(data)
}
