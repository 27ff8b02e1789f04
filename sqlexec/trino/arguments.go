package trino

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/cast"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/sqlexec/internal/syntax"
)

// bindings give each parameter its argument.
type bindings map[*syntax.Param]table.Argument

func bind(parsed *syntax.Parsed, args []table.Argument) (bindings, error) {
	if arity := parsed.Arity(); arity >= 0 && arity != len(args) {
		return nil, errs.New(errs.Invalid, "the statement takes %d arguments, and was given %d", arity, len(args))
	}
	bound := make(bindings, len(parsed.Params))
	for _, param := range parsed.Params {
		i := param.Ordinal - 1
		if param.Name != "" {
			i = slices.IndexFunc(args, func(arg table.Argument) bool { return strings.EqualFold(arg.Name, param.Name) })
		}
		if i < 0 {
			return nil, parsed.At(errs.New(errs.Invalid, "no argument is named %q", param.Name), param.From)
		}
		bound[param] = args[i]
	}
	return bound, nil
}

// retyped gives text and integer arguments the types that their places want, as the embedded engine
// does, and reports whether any changed. It costs two statements, so it is for when Trino has objected.
func (s *session) retyped(ctx context.Context, parsed *syntax.Parsed, args bindings) (bindings, bool) {
	if insert, ok := parsed.Statement.(*syntax.Insert); ok && insert.Query != nil {
		if values, ok := insert.Query.Body.(*syntax.Values); ok {
			return s.assigned(ctx, insert, values, args)
		}
	}
	marked, err := s.rewrite(parsed, args, true)
	if err != nil {
		return nil, false
	}
	scratch := &session{s.engine, state{s.state.header.Clone()}} // a prepared statement would stay in the headers of the caller's
	if _, err := scratch.exec(ctx, &request{text: "PREPARE lakesql FROM " + marked.text}); err != nil {
		return nil, false
	}
	described, err := scratch.query(ctx, &request{text: "DESCRIBE INPUT lakesql"})
	if err != nil {
		return nil, false
	}
	var wanted []string
	err = page.Drain(ctx, described.Rows, func(p *page.Page) error {
		for row := range p.Len {
			wanted = append(wanted, p.Blocks[len(p.Blocks)-1].Value(row).Text())
		}
		return nil
	})
	if err != nil || len(wanted) != len(marked.marks) {
		return nil, false
	}
	converted, changed := maps.Clone(args), false
	for i, param := range marked.marks {
		if t, err := syntax.ParseType(wanted[i]); err == nil {
			converted[param] = convert(args[param], t, s.env.Zone)
			changed = changed || converted[param].Type != args[param].Type
		}
	}
	return converted, changed
}

// assigned is retyped for INSERT … VALUES, where Trino infers nothing: the table's columns tell.
func (s *session) assigned(ctx context.Context, insert *syntax.Insert, values *syntax.Values, args bindings) (bindings, bool) {
	names := make([]string, len(insert.Columns))
	for i, column := range insert.Columns {
		names[i] = quoteName(column.Name)
	}
	text := fmt.Sprintf("SELECT %s FROM %s LIMIT 0", cmp.Or(strings.Join(names, ", "), "*"), s.nameText(insert.Table.Parts))
	target, err := s.query(ctx, &request{text: text})
	if err != nil || target.Rows.Close() != nil {
		return nil, false
	}
	converted, changed := maps.Clone(args), false
	for _, row := range values.Rows {
		items := []syntax.Expr{row}
		if several, ok := row.(*syntax.Row); ok {
			items = several.Items
		}
		for i, item := range items[:min(len(items), len(target.Columns))] {
			param, isParam := item.(*syntax.Param)
			arg, t := args[param], target.Columns[i].Type
			if !isParam || arg.Type.Equal(t) {
				continue
			}
			if value, err := cast.Value(arg.Value, arg.Type, t, cast.Assign, s.env.Zone); err == nil {
				converted[param], changed = table.Argument{Type: t, Value: value}, true
			}
		}
	}
	return converted, changed
}

// withNanoseconds makes a number of each time.Duration, as the embedded engine does where an interval does not fit.
func withNanoseconds(args bindings) (converted bindings, changed bool) {
	converted = maps.Clone(args)
	for param, arg := range args {
		if arg.Type == page.Duration {
			converted[param], changed = table.Argument{Type: page.Of(page.BigInt), Value: arg.Value}, true
		}
	}
	return converted, changed
}

var parsedKinds = []page.Kind{page.Boolean, page.Date, page.Time, page.Timestamp, page.TimestampTZ, page.UUID, page.JSON}

// convert returns arg as it is unless it has an exact value of the wanted kind.
func convert(arg table.Argument, wanted *page.Type, zone page.Zone) table.Argument {
	const finestDigits = 9
	value, err := arg.Value, error(nil)
	switch isText := arg.Type.Kind == page.Varchar; {
	case arg.Value.IsNull():
		return arg
	case arg.Type.IsInteger() && wanted.IsInteger() && wanted.Kind != arg.Type.Kind:
		value, err = cast.Value(value, arg.Type, wanted, cast.Explicit, zone)
	case isText && wanted.Kind == page.Decimal:
		wanted, value, err = cast.ParseDecimal(value.Text())
	case isText && (wanted.IsNumeric() || slices.Contains(parsedKinds, wanted.Kind)):
		if wanted.Kind == page.Time || wanted.Storage() == page.StoreStamp {
			wanted = page.Sized(wanted.Kind, finestDigits)
		}
		value, err = cast.Parse(value.Text(), wanted, zone)
	default:
		return arg
	}
	if err != nil {
		return arg
	}
	return table.Argument{Name: arg.Name, Type: wanted, Value: value}
}
