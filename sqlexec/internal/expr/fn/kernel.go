package fn

import (
	"context"
	"errors"
	"strings"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
)

// A Lambda evaluates a body once for each row of params. owners gives, for each of those, the row
// of the call from which it captures values. The result is borrowed until the next call.
type Lambda func(owners []int32, params ...*page.Block) (*page.Block, error)

// A Kernel runs a Call for one goroutine, and holds its buffers.
type Kernel struct {
	*Call
	lambdas []Lambda
	pace    *Pace

	args  []*page.Block // of any shape
	n     int
	i     int    // the current row
	nulls []bool // the rows in which an argument is NULL; nil if there is none
	out   *page.Block

	built, workPerRow int // the size of out when it was last checked, and of a row's arguments

	flats    []flattened
	nullsBuf []bool
	flags    []bool
	rows     []int32
	buf      []byte
	matches  []int32
	scratch  [4]page.Block
	indexes  [2]index
	compiled compiled
}

// NewKernel returns a kernel that calls the given lambdas, which are in the order of the arguments.
func (c *Call) NewKernel(pace *Pace, lambdas []Lambda) *Kernel {
	return &Kernel{Call: c, pace: pace, lambdas: lambdas, out: new(page.Block), flats: make([]flattened, len(c.Params))}
}

// Run evaluates n rows. args leaves out the lambdas. The result is flat, and borrowed until the next call.
func (k *Kernel) Run(args []*page.Block, n int) (_ *page.Block, err error) {
	k.args, k.n, k.nulls = args, n, nil
	if k.Strict() {
		k.findNulls()
	}
	switch o := k.overload; {
	case o.quick != nil && o.quick(k):
	case o.row != nil:
		return k.out, k.eachRow(o.row)
	case o.batch != nil:
		err = o.batch(k)
	default:
		err = k.markKept()
	}
	if k.nulls != nil && err == nil {
		if k.out.Nulls == nil {
			copy(k.out.MakeNulls(), k.nulls)
		} else {
			addFlags(k.out.Nulls, k.nulls)
		}
	}
	return k.out, err
}

// Keep filters rows, in place, to those in which a Selective call is TRUE. It reads args only at rows.
func (k *Kernel) Keep(args []*page.Block, rows []int32) ([]int32, error) {
	if k.args = args; k.Strict() {
		for _, arg := range args {
			rows = KeepNulls(arg, rows, false)
		}
	}
	if len(rows) == 0 {
		return rows, nil
	}
	return k.overload.keep(k, rows)
}

func (k *Kernel) markKept() error {
	k.rows = page.AllRows(k.rows, k.n)
	kept, err := k.Keep(k.args, k.rows)
	k.out.Resize(k.Result, k.n)
	clear(k.out.Bools)
	for _, r := range kept {
		k.out.Bools[r] = true
	}
	return err
}

func (k *Kernel) findNulls() {
	for _, arg := range k.args {
		if !arg.MayHaveNulls() {
			continue
		}
		if flags := arg.NullFlags(&k.flags)[:k.n]; k.nulls == nil {
			k.nullsBuf = append(k.nullsBuf[:0], flags...)
			k.nulls = k.nullsBuf
		} else {
			addFlags(k.nulls, flags)
		}
	}
}

func addFlags(to, flags []bool) {
	to = to[:len(flags)]
	for i, flag := range flags {
		to[i] = count(to[i])|count(flag) != 0
	}
}

// live reports whether row i has a result. What lies under a NULL must cause no error.
func (k *Kernel) live(i int) bool { return k.nulls == nil || !k.nulls[i] }

func (k *Kernel) eachRow(body func(*Kernel) error) error {
	k.beginRows()
	return k.rowsUpTo(k.n, body)
}

func (k *Kernel) beginRows() {
	k.out.Reset(k.Result)
	k.built, k.workPerRow = 0, k.rowWork()
}

// rowsUpTo appends the results of the rows that have none yet.
func (k *Kernel) rowsUpTo(end int, body func(*Kernel) error) (err error) {
	nested := k.Result.IsNested()
	for k.i = k.out.Len; k.i < end; k.i++ {
		if !k.live(k.i) {
			k.out.AppendNull()
		} else if err = body(k); err != nil {
			return err
		}
		if nested || len(k.out.Data)-k.built > workPerPause {
			err = k.checkBatch()
		}
		if err == nil {
			err = k.spend(k.workPerRow)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// fail reports a value that the function cannot take. TRY turns such an error into NULL.
func (k *Kernel) fail(format string, args ...any) error {
	return errs.New(errs.Data, k.name+": "+format, args...)
}

type flattened struct {
	block    page.Block
	constant *page.Block // the Dict of the constant that block repeats, if it does
}

// flat returns argument a, which has a fixed width, as a flat block.
func (k *Kernel) flat(a int) *page.Block {
	arg, f := k.args[a], &k.flats[a]
	switch {
	case arg.Shape != page.Constant:
		f.constant = nil
	case f.constant == arg.Dict && f.block.Len == arg.Len:
		return &f.block
	default:
		f.constant = arg.Dict
	}
	return f.block.Flatten(arg)
}

// compiled remembers the last pattern, path, format or zone that a kernel parsed.
type compiled struct {
	source string
	form   interface{ compiledForm() }
}

type boxed[T any] struct{ value T }

func (*boxed[T]) compiledForm() {}

func compileOnce[T any](k *Kernel, source string, compile func(string) (T, error)) (T, error) {
	if box, ok := k.compiled.form.(*boxed[T]); ok && k.compiled.source == source {
		return box.value, nil
	}
	source = strings.Clone(source)
	value, err := compile(source)
	switch {
	case errors.Is(err, errs.Unsupported), errors.Is(err, errs.Limit), errors.Is(err, context.Canceled), errors.Is(err, context.DeadlineExceeded):
		return value, err
	case err != nil:
		return value, k.fail("%v", err)
	}
	k.compiled = compiled{source, &boxed[T]{value}}
	return value, nil
}
