package format

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/home"
	"github.com/lakesql/lakesql/lake/internal/iceberg"
	"github.com/lakesql/lakesql/lake/internal/metastore/filestore"
)

const (
	icebergMetadata = "metadata"
	icebergHint     = "version-hint.text"
)

// Iceberg is Apache Iceberg.
var Iceberg = &Format{
	Metadata: icebergMetadata, AlwaysExternal: true, Joins: true,
	isDataFolder: func(name string) bool { return name == "data" },
	open:         openIceberg, create: createIceberg, files: icebergFiles, moved: relocateIceberg,
}

func isIcebergVersion(name string) bool { return iceberg.IsMetadataFile(name) || name == icebergHint }

// iceberg needs no fence under a metastore, whose pointer ends with the table.
func (s Site) iceberg() iceberg.Site {
	if s.Record == nil {
		return iceberg.Site{Env: s.Env, Store: s.Store, Dir: s.Path, Fence: s.fence(nil)}
	}
	current := &pointer{client: s.Registry.Client, record: s.Record}
	current.fetched.Store(true)
	site := iceberg.Site{Env: s.Env, Store: s.Store, Pointer: current}
	if s.Registry.Root != "" {
		site.Dir, site.ReadOnly = s.Path, errs.New(errs.ReadOnly, "%w", filestore.CannotAlter(s.Record))
	}
	return site
}

func openIceberg(ctx context.Context, s Site) (table.Entry, error) {
	s.resumeMove(ctx, relocateIceberg)
	return table.Entry{Table: iceberg.Open(s.iceberg())}, nil
}

func createIceberg(ctx context.Context, s Site, def table.Definition, claim home.Claim) (table.Writer, error) {
	site := iceberg.Site{Env: s.Env, Store: s.Store, Dir: s.Path, Fence: s.fence(claim)}
	if s.Record != nil {
		site.Location, site.Pointer = s.Record.Storage.Location, &pointer{client: s.Registry.Client, record: s.Record}
	} else if _, rest, isURL := strings.Cut(s.Path, "://"); isURL && s.Scheme != "" {
		site.Location = s.Scheme + "://" + rest
	}
	return iceberg.Create(ctx, site, def)
}

func relocateIceberg(ctx context.Context, s Site) error {
	return iceberg.Relocate(ctx, iceberg.Site{Env: s.Env, Store: s.Store, Dir: s.Path})
}

func icebergFiles(ctx context.Context, s Site, _ home.Marks, contents []storage.Info) (p possessions, _ error) {
	if s.Record == nil {
		if err := iceberg.CheckOwned(ctx, s.iceberg()); err != nil {
			return p, err
		}
	} else if strings.EqualFold(s.Record.Parameters["gc.enabled"], "false") {
		return p, nil
	}
	named, err := iceberg.Files(ctx, s.iceberg())
	// A table that is damaged or shares its files loses, in a folder, only those that make it a table.
	keeps := errors.Is(err, iceberg.ErrShared) || errors.Is(err, errs.Corrupt) || errors.Is(err, errs.TableNotFound)
	if err != nil && (!keeps || s.Record != nil) {
		return p, err
	}
	isVersion := func(file storage.Info) bool {
		return storage.Dir(file.Path) == storage.Join(s.Path, icebergMetadata) && isIcebergVersion(file.Name())
	}
	owns := s.namedOrMade(named, contents, func(file storage.Info) bool {
		return s.Record == nil && isVersion(file) && strings.HasPrefix(file.Name(), "v")
	})
	for _, file := range contents {
		if owns(file) && isVersion(file) {
			p.versions = append(p.versions, file)
		} else if owns(file) && !keeps {
			p.others = append(p.others, file)
		}
	}
	// The numbers have no leading zeros. The hint has none at all, and goes first.
	digits := func(file storage.Info) int {
		return strings.IndexFunc(file.Name()[1:], func(r rune) bool { return r < '0' || r > '9' })
	}
	slices.SortFunc(p.versions, func(a, b storage.Info) int {
		return cmp.Or(cmp.Compare(digits(a), digits(b)), cmp.Compare(a.Path, b.Path))
	})
	return p, nil
}
