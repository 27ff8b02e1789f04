package govalue

import (
	"cmp"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// fieldPaths gives the path to each field of a struct, by its own name and by its folded name.
type fieldPaths struct{ exact, folded map[string][]int }

var knownStructs sync.Map

// fold makes zip_code and ZipCode alike.
func fold(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }

func (f *fieldPaths) find(key string) (path []int, ok bool) {
	if path, ok = f.exact[key]; !ok {
		path, ok = f.folded[fold(key)]
	}
	return path, ok
}

func fieldsOf(t reflect.Type) *fieldPaths {
	if known, ok := knownStructs.Load(t); ok {
		return known.(*fieldPaths) // nothing else is stored
	}
	f := &fieldPaths{map[string][]int{}, map[string][]int{}}
	var hidden [][]int // embedded pointers that cannot be set
	position := 0
	for _, field := range reflect.VisibleFields(t) {
		name := cmp.Or(taggedName(field), field.Name)
		pointer := field.Type.Kind() == reflect.Pointer
		if pointer && !field.IsExported() {
			hidden = append(hidden, field.Index)
		}
		under := func(path []int) bool {
			return len(path) < len(field.Index) && slices.Equal(path, field.Index[:len(path)])
		}
		if !field.IsExported() || name == "-" || slices.ContainsFunc(hidden, under) {
			continue
		}
		f.exact[name], f.folded[fold(name)] = field.Index, field.Index
		if unnamed := "field" + strconv.Itoa(position); !field.Anonymous { // how the driver spells a ROW without names
			if position++; f.folded[unnamed] == nil {
				f.folded[unnamed] = field.Index
			}
		}
	}
	knownStructs.Store(t, f)
	return f
}

// fieldAt follows a path, making the embedded structs on the way.
func fieldAt(v reflect.Value, path []int) reflect.Value {
	for _, i := range path {
		if v.Kind() == reflect.Pointer {
			if v.IsNil() {
				v.Set(reflect.New(v.Type().Elem()))
			}
			v = v.Elem()
		}
		v = v.Field(i)
	}
	v.SetZero() // two keys may lead here
	return v
}
