package fn

import (
	"slices"

	"github.com/lakesql/lakesql/internal/page"
)

// extractors turn the value at a path into the result of their function.
var extractors = map[string]extractor{"json_extract": putCompact, "json_extract_scalar": putScalar, "json_size": putSize}

type extractor func(out *page.Block, value []byte) error

// ExtractsJSON reports whether a call with a constant path can share its pass over the document with others.
func ExtractsJSON(name, path string) bool {
	if extractors[name] == nil {
		return false
	}
	_, err := parsePlainPath(path)
	return err == nil
}

// A pathTree holds paths whose common starts are followed once.
type pathTree struct {
	step     pathStep
	children []*pathTree
	ends     []int // the paths that end here
	visit    int   // the last document in which it was reached, since only the first of equal keys counts
}

// An extraction finds the values at some paths in one pass, which stops at the last of them.
type extraction struct {
	root      pathTree
	found     [][]byte // by path
	missing   int
	documents int
}

func newExtraction(paths ...string) (*extraction, error) {
	x := &extraction{found: make([][]byte, len(paths))}
	for n, path := range paths {
		steps, err := parsePlainPath(path)
		if err != nil {
			return nil, err
		}
		x.add(n, steps)
	}
	return x, nil
}

func (x *extraction) add(path int, steps []pathStep) {
	node := &x.root
	for _, step := range steps {
		i := slices.IndexFunc(node.children, func(child *pathTree) bool { return child.step.key == step.key })
		if i < 0 {
			i, node.children = len(node.children), append(node.children, &pathTree{step: step})
		}
		node = node.children[i]
	}
	node.ends = append(node.ends, path)
}

func (x *extraction) run(document []byte) {
	clear(x.found)
	x.missing, x.documents = len(x.found), x.documents+1
	x.walk(document, skipSpace(document, 0), &x.root, 0)
}

// walk returns malformed also when nothing is left to find.
func (x *extraction) walk(text []byte, at int, node *pathTree, depth int) (end int) {
	if node.visit = x.documents; len(node.children) > 0 && isContainer(text, at) && depth < maxJSONDepth {
		m := membersAt(text, at)
		for m.next() {
			m.at = x.walkMember(&m, node, depth+1)
		}
		end = m.at
	} else {
		end = skipValue(text, at, depth)
	}
	if end == malformed {
		return malformed
	}
	for _, path := range node.ends {
		x.found[path] = text[at:end]
	}
	if x.missing -= len(node.ends); x.missing == 0 {
		return malformed
	}
	return end
}

func (x *extraction) walkMember(m *memberCursor, node *pathTree, depth int) int {
	end, entered := malformed, false
	for _, child := range node.children { // several may match, as [1] and [01] do
		if m.closer == ']' && m.index == child.step.index || m.closer == '}' && string(m.key) == child.step.key && child.visit != x.documents {
			end, entered = x.walk(m.text, m.at, child, depth), true
		}
	}
	if entered {
		return end
	}
	return skipValue(m.text, m.at, depth)
}

func putFound(out *page.Block, value []byte, put extractor) error {
	if value == nil {
		out.AppendNull()
		return nil
	}
	return put(out, value)
}

func extractOne(k *Kernel) error {
	put := extractors[k.name]
	return k.eachRow(func(k *Kernel) error {
		x, err := compileOnce(k, k.text(1), func(path string) (*extraction, error) { return newExtraction(path) })
		if err != nil {
			return err
		}
		x.run(k.bytes(0))
		return putFound(k.out, x.found[0], put)
	})
}

// extractedType takes a document, then for each call a NULL of its result type, its name and its path.
func extractedType(params []*page.Type) (*page.Type, error) {
	var results []*page.Type
	for a := 1; a < len(params); a += 3 {
		results = append(results, params[a])
	}
	return rowOf(results), nil
}

func extractSeveral(k *Kernel) error {
	var paths []string
	var puts []extractor
	for a := 1; a < len(k.args); a += 3 {
		puts, paths = append(puts, extractors[k.args[a+1].Dict.Text(0)]), append(paths, k.args[a+2].Dict.Text(0))
	}
	x, err := compileOnce(k, "", func(string) (*extraction, error) { return newExtraction(paths...) })
	if err != nil {
		return err
	}
	k.out.Resize(k.Result, k.n)
	for k.i = 0; k.i < k.n && err == nil; k.i++ {
		var document []byte
		if !k.isNull(0) {
			document = k.bytes(0)
		}
		x.run(document)
		for n := 0; n < len(puts) && err == nil; n++ {
			err = putFound(k.out.Children[n], x.found[n], puts[n])
		}
		if err == nil {
			err = k.spend(len(document))
		}
	}
	return err
}

// followArrow is -> and ->>, whose right side is a key, an index, or a path.
func followArrow(k *Kernel) error {
	var value []byte
	if k.Params[1].IsInteger() {
		value = k.elementAt(k.int(1))
	} else {
		x, err := compileOnce(k, k.text(1), arrowExtraction)
		if err != nil {
			return err
		}
		x.run(k.bytes(0))
		value = x.found[0]
	}
	if k.name == "->>" && !isContainer(value, 0) {
		return putFound(k.out, value, putScalar)
	}
	return putFound(k.out, value, putCompact)
}

func arrowExtraction(key string) (*extraction, error) {
	if len(key) > 1 && key[0] == '$' && (key[1] == '.' || key[1] == '[') {
		return newExtraction(key)
	}
	x := &extraction{found: make([][]byte, 1)}
	x.add(0, []pathStep{{key: key, index: -1}})
	return x, nil
}
