package format

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/home"
	"github.com/lakesql/lakesql/lake/internal/metastore"
	"github.com/lakesql/lakesql/timetravel"
)

const maxDoomSize = 4 << 30

// A doom is the text of home.Dropping: the files to remove, a step at a time.
type doom [][]doomed

// A doomed file is spared if another has taken its place.
type doomed struct {
	Path     string `json:"path"` // within the table's folder
	Size     int64  `json:"size"`
	Modified int64  `json:"modified"`
}

func (s Site) doomed(file storage.Info) doomed {
	return doomed{home.Within(s.Path, file), file.Size, file.ModTime.Unix()}
}

// droppable is a table whose metadata looks damaged while a DROP removes it.
type droppable struct {
	table.Table
	format *Format
	site   Site
}

func (d droppable) Snapshot(ctx context.Context, point timetravel.Point) (table.Snapshot, error) {
	snapshot, err := d.Table.Snapshot(ctx, point)
	if !errors.Is(err, errs.Corrupt) && !errors.Is(err, errs.FileRemoved) && !errors.Is(err, fs.ErrNotExist) {
		return snapshot, err
	}
	if marks, _ := d.site.Marks(ctx); marks.Has(home.Dropping) {
		return nil, errs.New(errs.TableNotFound, "table %q does not exist: it is being dropped", d.site.Name)
	}
	if found, failure := d.format.Detect(ctx, d.site.Store, d.site.Path); d.site.Record == nil && !found && failure == nil {
		return nil, metastore.NoTable(d.site.Name.Schema, d.site.Name.Table)
	}
	return nil, err
}

// Drop removes a table that only its folder describes. Another Drop, or a Create, finishes one that is cut short.
func (f *Format) Drop(ctx context.Context, s Site) error {
	return s.alone(ctx, func(hold *home.Hold) error {
		switch {
		case hold.Marks.Has(home.Dropping):
			return s.resumeDrop(ctx)
		case hold.Marks.Has(home.View):
			return errs.New(errs.Invalid, "%s is a view, not a table", s.Name)
		}
		owned, contents, err := f.inventory(ctx, s, hold.Marks)
		if err == nil {
			err = hold.Err()
		}
		if err != nil {
			return err
		}
		return s.purge(ctx, owned, contents)
	})
}

// DropRecord forgets a metastore's table first, so that nobody sees it with some of its files gone. It keeps the files
// unless withFiles is set and it can tell which are the table's.
func (f *Format) DropRecord(ctx context.Context, s Site, withFiles bool) error {
	forget := func() error {
		err := s.Registry.Client.DropTable(ctx, s.Record)
		if err == nil && s.Path != "" {
			s.hive().Unregister(ctx, s.Record)
		}
		return err
	}
	if !withFiles {
		return forget()
	}
	return s.alone(ctx, func(hold *home.Hold) error {
		now, err := s.Registry.Client.Table(metastore.Uncached(ctx), s.Record.Schema, s.Record.Name)
		if err != nil {
			return err
		}
		if now.Storage.Location != s.Record.Storage.Location || now.Format() != s.Record.Format() || now.IsExternal() != s.Record.IsExternal() {
			return s.ErrGone()
		}
		s.Record = now
		owned, contents, err := f.inventory(ctx, s, hold.Marks)
		if err != nil {
			s.Env.Logger.WarnContext(ctx, "the files of a dropped table were kept", "table", s.Record.String(), "error", err)
		}
		if failure := forget(); failure != nil || err != nil || len(owned.versions)+len(owned.others) == 0 {
			return failure
		}
		if err := s.purge(ctx, owned, contents); err != nil {
			return fmt.Errorf("table %s is dropped, but some of its files are left: %w", s.Record, err)
		}
		return nil
	})
}

// inventory returns what the table owns, and all that its folder holds. The caller is alone in the fence.
func (f *Format) inventory(ctx context.Context, s Site, marks home.Marks) (owned possessions, contents []storage.Info, err error) {
	if contents, err = s.Contents(ctx); err != nil {
		return owned, nil, err
	}
	if s.Record == nil {
		if now := s.formatIn(contents); now != f && now != Hive {
			return owned, nil, s.ErrGone()
		} else if now != f && !home.IsLink(storage.Join(s.Path, f.Metadata)) {
			return owned, nil, metastore.NoTable(s.Name.Schema, s.Name.Table)
		}
	}
	owned, err = f.files(ctx, s, marks, s.outsideOtherTables(contents))
	return owned, contents, err
}

func (s Site) formatIn(contents []storage.Info) *Format {
	for _, f := range Described {
		if slices.ContainsFunc(contents, func(file storage.Info) bool {
			return describedAt(file) == s.Path && storage.Dir(file.Path) == storage.Join(s.Path, f.Metadata)
		}) {
			return f
		}
	}
	return Hive
}

// outsideOtherTables leaves out the subfolders that show a table or schema of their own.
func (s Site) outsideOtherTables(contents []storage.Info) []storage.Info {
	nested := map[string]bool{}
	for _, file := range contents {
		dir := describedAt(file)
		for _, mark := range []string{"/" + home.OwnFolder, "/.hoodie/"} {
			if before, _, found := strings.Cut("/"+home.Within(s.Path, file), mark); found {
				dir = s.Path + before
			}
		}
		if len(dir) > len(s.Path) {
			nested[dir] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(contents), func(file storage.Info) bool {
		for dir := storage.Dir(file.Path); len(nested) > 0 && len(dir) > len(s.Path); dir = storage.Dir(dir) {
			if nested[dir] {
				return true
			}
		}
		return false
	})
}

// purge removes the metadata before the data, and its newest file last, so that a reader who knows nothing of
// the mark finds the whole table, damage or no table.
func (s Site) purge(ctx context.Context, owned possessions, contents []storage.Info) error {
	older := max(0, len(owned.versions)-1)
	steps := append(slices.Collect(slices.Chunk(owned.versions[:older], home.Width)), owned.versions[older:], owned.others)
	plan := make(doom, len(steps))
	for i, step := range steps {
		for _, file := range step {
			plan[i] = append(plan[i], s.doomed(file))
		}
	}
	text, err := json.Marshal(plan)
	if err == nil {
		err = s.Put(ctx, home.Dropping, text)
	}
	if err != nil {
		return err
	}
	return s.carryOut(ctx, plan, contents)
}

// ResumeDrop finishes a DROP that was cut short in the folder, and reports whether there was one.
func (s Site) ResumeDrop(ctx context.Context) (bool, error) {
	if marks, err := s.Marks(ctx); err != nil || !marks.Has(home.Dropping) {
		return false, err
	}
	return true, s.alone(ctx, func(*home.Hold) error { return s.resumeDrop(ctx) })
}

func (s Site) resumeDrop(ctx context.Context) error {
	text, _, err := s.Store.ReadAll(ctx, s.Mark(home.Dropping), maxDoomSize)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	var plan doom
	if err := json.Unmarshal(text, &plan); err != nil {
		return errs.Corruptf("%s: %w", s.Mark(home.Dropping), err)
	}
	contents, err := s.Contents(ctx)
	if err != nil {
		return err
	}
	return s.carryOut(ctx, plan, contents)
}

func (s Site) carryOut(ctx context.Context, plan doom, contents []storage.Info) error {
	left := map[string]storage.Info{}
	for _, file := range contents {
		left[home.Within(s.Path, file)] = file
	}
	for _, step := range plan {
		var files []storage.Info
		for _, d := range step {
			if file, ok := left[d.Path]; ok && s.doomed(file) == d {
				dir, name := path.Split(d.Path)
				checksum := dir + "." + name + ".crc"
				if files = append(files, file); left[checksum].Path != "" {
					files = append(files, left[checksum])
				}
				delete(left, d.Path)
			}
		}
		if err := s.Remove(ctx, files); err != nil {
			return err
		}
	}
	marks, err := s.Marks(ctx)
	if err == nil && s.hive().WouldRead(slices.Collect(maps.Values(left))) {
		err = s.Put(ctx, home.Remains+home.NewID(), nil)
	}
	if err == nil {
		err = s.Remove(ctx, slices.DeleteFunc(marks.OfTable(), func(mark storage.Info) bool { return mark.Name() == home.Dropping }))
	}
	if err != nil {
		return err
	}
	return s.Store.Remove(ctx, s.Mark(home.Dropping))
}
