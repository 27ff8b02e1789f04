package readers

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/lakesql/lakesql/internal/domain"
	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/readers/internal/format"
)

// scanner decides which parts of which files have to be read.
type scanner struct {
	env    *env.Env
	wishes *wishlist
	quiet  bool // the files are not the query's own, and are not tallied

	mu      sync.Mutex
	matcher *table.Matcher
	edition int                // of the matcher's domain
	unread  map[*openSplit]int // parts still to be read
}

// An openSplit is what the parts of one split share.
type openSplit struct {
	path      string
	file      format.File
	blob      *format.Blob
	layout    *layout
	deletes   table.Deletes
	resumable bool // a new cursor passes the batches that were read at little cost

	predicates []format.Predicate
	edition    int // of the domain behind predicates
}

type part struct {
	*openSplit
	unit int
}

func (p part) Rows() int64 { return p.file.Units()[p.unit].Rows }

func newScanner(request table.ScanRequest) *scanner {
	return &scanner{
		env:     request.Env,
		wishes:  newWishlist(request),
		matcher: table.NewMatcher(request.Constraint),
		unread:  map[*openSplit]int{},
	}
}

func (s *scanner) Narrow(d domain.Domain) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.matcher.Narrow(d)
	s.edition++
}

func (s *scanner) mayMatch(constants map[string]page.Value) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.matcher.MayMatch(constants)
}

// predicates returns the current domain in the file's terms, and false if that admits nothing.
func (s *scanner) predicates(o *openSplit) ([]format.Predicate, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if o.edition != s.edition {
		o.predicates, o.edition = o.layout.predicates(s.wishes, s.matcher.Domain()), s.edition
	}
	return o.predicates, !s.matcher.Domain().IsNone()
}

func (s *scanner) Open(ctx context.Context, split table.Split) (parts []table.Part, err error) {
	defer blame(&err, split.File.Path)
	defer errs.Recover(&err, errs.Corrupt)
	counters := s.counters(ctx)
	o, err := s.open(ctx, &split)
	if err != nil {
		return nil, err
	}
	if o == nil {
		countSplit(counters, &split, env.FilesSkipped)
		counters.Add(env.BytesSkipped, splitBytes(&split))
		return nil, nil
	}
	countSplit(counters, &split, env.FilesRead)
	if parts = s.prune(counters, o, &split); len(parts) == 0 {
		return nil, nil
	}
	s.mu.Lock()
	s.unread[o] = len(parts)
	s.mu.Unlock()
	if o.blob == nil {
		return parts, nil
	}
	if split.Deletes != nil {
		if o.deletes, err = split.Deletes(ctx); err == nil {
			err = o.layout.addDeletes(s.wishes, &split, o.deletes.Filters)
		}
	}
	// Fetch a small file here, where requests overlap, even if its footer was cached.
	if err == nil && o.blob.IsSmall() && storage.IsRemote(o.path) {
		_, err = o.blob.Tail(ctx)
	}
	if err != nil {
		return nil, err
	}
	return parts, nil
}

func (s *scanner) counters(ctx context.Context) *env.Counters {
	if s.quiet {
		return nil
	}
	return env.CountersOf(ctx)
}

// countSplit counts a file once, however it was cut.
func countSplit(counters *env.Counters, split *table.Split, counter env.Counter) {
	if split.Offset == 0 && split.Computed == nil {
		counters.Add(counter, 1)
	}
}

func splitBytes(split *table.Split) int64 {
	if split.Length > 0 {
		return split.Length
	}
	return split.File.Size
}

// open returns nil if the values that all of the split's rows share rule it out.
func (s *scanner) open(ctx context.Context, split *table.Split) (*openSplit, error) {
	constants, err := s.constants(ctx, split)
	if err != nil || !s.mayMatch(constants) {
		return nil, err
	}
	o := &openSplit{path: split.File.Path, edition: -1}
	stored := func(f page.Field) bool {
		_, constant := constants[f.Name]
		return !constant
	}
	switch {
	case split.Computed != nil:
		o.file = &computedFile{schema: split.Columns, rows: -1, open: split.Computed}
		split.Mapping, split.Within = table.ByPosition, "" // the names that files use do not apply
	case split.Rows.OK && !slices.ContainsFunc(s.wishes.fields, stored):
		o.file = countedFile(split.Rows.Value, s.env.BatchRows)
		split.Within = ""
	default:
		options := format.Options{
			Format: split.File.Format, Columns: split.Columns, Properties: split.File.Properties,
			Positions: split.Deletes != nil || s.wishes.byName[table.PositionColumn] != nil,
		}
		if o.file, o.blob, err = openFile(ctx, s.env, split.File, options); err != nil {
			return nil, err
		}
		o.resumable = hasFooter(split.File.Format)
	}
	if o.layout, err = newLayout(s.wishes, split, constants, o.file.Schema()); err != nil {
		return nil, err
	}
	if shared := o.layout.constants(); len(shared) > 0 && !s.mayMatch(shared) {
		return nil, nil
	}
	return o, nil
}

// constants adds the hidden columns that are asked for to the split's own.
func (s *scanner) constants(ctx context.Context, split *table.Split) (map[string]page.Value, error) {
	wanted := func(name string) bool {
		_, given := split.Constants[name]
		return !given && s.wishes.byName[name] != nil
	}
	if split.Computed != nil || !wanted(table.PathColumn) && !wanted(table.SizeColumn) && !wanted(table.ModifiedColumn) {
		return split.Constants, nil
	}
	info := split.File.Info
	if wanted(table.SizeColumn) && info.Size == 0 || wanted(table.ModifiedColumn) && info.ModTime.IsZero() {
		var err error
		if info, err = split.File.Store.Stat(ctx, info.Path); err != nil {
			return nil, err
		}
	}
	constants := map[string]page.Value{
		table.PathColumn:     page.TextValue(info.Path),
		table.SizeColumn:     page.IntValue(info.Size),
		table.ModifiedColumn: page.StampValue(page.Stamp{Micros: info.ModTime.UnixMilli() * 1000, Zone: s.env.Zone}),
	}
	maps.Copy(constants, split.Constants)
	return constants, nil
}

func (s *scanner) prune(counters *env.Counters, o *openSplit, split *table.Split) (parts []table.Part) {
	predicates, possible := s.predicates(o)
	for i, unit := range o.file.Units() {
		elsewhere := o.blob != nil && split.Length > 0 && (unit.Offset < split.Offset || unit.Offset >= split.Offset+split.Length)
		switch {
		case elsewhere || unit.Rows == 0:
		case possible && (len(predicates) == 0 || o.file.MayMatch(i, predicates)):
			parts = append(parts, part{o, i})
		default:
			countSkipped(counters, unit)
		}
	}
	return parts
}

func countSkipped(counters *env.Counters, unit format.Unit) {
	counters.Add(env.RowGroupsSkipped, 1)
	counters.Add(env.BytesSkipped, unit.Length)
}

// finish notes that a reader is done with one of o's parts.
func (s *scanner) finish(o *openSplit) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.unread[o] == 1 {
		s.release(o)
	} else if s.unread[o] > 1 {
		s.unread[o]--
	}
}

func (s *scanner) release(o *openSplit) {
	delete(s.unread, o)
	if o.deletes.Release != nil {
		o.deletes.Release()
	}
}

func (s *scanner) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for o := range s.unread {
		s.release(o)
	}
}
