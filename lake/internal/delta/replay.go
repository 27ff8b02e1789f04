package delta

import (
	"context"
	"iter"
	"path"
	"slices"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/storage"
)

// keyBytes is what a fileKey costs in a map.
const keyBytes = 40

// A chooser returns the positions of the adds that a query wants, in buf's storage.
type chooser func(ctx context.Context, run *actions, buf []int32) []int32

func everyFile(_ context.Context, run *actions, buf []int32) []int32 {
	return page.AllRows(buf, len(run.adds))
}

// A replay walks a segment from newest to oldest, so the first action that it meets for a file is
// the one that counts. It remembers the files that commits name, and none of the checkpoint's.
type replay struct {
	*snapshot
	choose  chooser
	yield   func(*file, error) bool
	seen    map[fileKey]struct{}
	account *env.Account
	chosen  []int32
}

// files streams the live files that choose picks. One that it passes over cannot hide an older add of
// itself, which is harmless: that is the same rows, and a query's filters still run on them.
func (s *snapshot) files(ctx context.Context, choose chooser) iter.Seq2[*file, error] {
	return func(yield func(*file, error) bool) {
		r := replay{snapshot: s, choose: choose, yield: yield, seen: map[fileKey]struct{}{}, account: s.Env.Account("replaying a Delta log")}
		defer r.account.Close()
		for f, err := range s.openNewestFirst(ctx, s.commits) {
			if !r.proceed(err) || !r.commit(ctx, f) {
				return
			}
		}
		r.checkpoint(ctx, s.checkpoint)
	}
}

// proceed reports err, if there is one.
func (r *replay) proceed(err error) bool {
	if err != nil {
		r.yield(nil, r.named(err))
	}
	return err == nil
}

func (r *replay) commit(ctx context.Context, f opened) bool {
	var removed []fileKey // they do not hide adds of the same commit
	for run, err := range r.runs(ctx, f) {
		if !r.proceed(err) || !r.emit(ctx, run, true) {
			return false
		}
		for i := range run.removes {
			removed = append(removed, run.removes[i].key())
		}
		if size := int64(len(r.seen)+len(removed)) * keyBytes; size > r.account.Size() && !r.proceed(r.account.Set(size)) {
			return false
		}
	}
	for _, key := range removed {
		r.seen[key] = struct{}{}
	}
	return true
}

func (r *replay) checkpoint(ctx context.Context, parts []logFile) bool {
	for _, part := range parts {
		var sidecars []logFile
		known, _ := env.Peek[contents](ctx, r.Env, contentsKey(part))
		for run, err := range r.runs(ctx, opened{part, known}) {
			if !r.proceed(err) || !r.emit(ctx, run, false) {
				return false
			}
			sidecars = slices.Concat(sidecars, r.sidecarsOf(part, run))
		}
		if !r.checkpoint(ctx, sidecars) {
			return false
		}
	}
	return true
}

// sidecarsOf returns the sidecars that a run of a checkpoint names. They all lie in one folder.
func (l *log) sidecarsOf(part logFile, run *actions) (sidecars []logFile) {
	if part.kind != checkpointFile {
		return nil // a sidecar has none of its own
	}
	for _, f := range run.sidecars {
		info := storage.Info{Path: storage.Join(l.dir, sidecarFolder, path.Base(decodedPath(f.path))), Size: f.size}
		sidecars = append(sidecars, logFile{Info: info, key: part.key + " " + info.Key()})
	}
	return sidecars
}

func (r *replay) emit(ctx context.Context, run *actions, remember bool) bool {
	if !r.proceed(ctx.Err()) {
		return false
	}
	r.chosen = r.choose(ctx, run, r.chosen)
	for _, i := range r.chosen {
		f := &run.adds[i]
		if remember || len(r.seen) > 0 {
			key := f.key()
			if _, hidden := r.seen[key]; hidden {
				continue
			}
			if remember {
				r.seen[key] = struct{}{}
			}
		}
		if !r.yield(f, nil) {
			return false
		}
	}
	return true
}
