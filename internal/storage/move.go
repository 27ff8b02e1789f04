package storage

import (
	"context"

	"github.com/lakesql/lakesql/internal/errs"
)

// A Renamer is a back end that can rename in one step.
type Renamer interface {
	// Rename moves a file or a folder, and makes the folders above its new place. It fails with
	// fs.ErrExist if that place is taken.
	Rename(ctx context.Context, from, to string) error
}

// A Copier is a back end whose server can copy a file.
type Copier interface {
	// Copy replaces any file at to. It reports false if it leaves this copy to the caller.
	Copy(ctx context.Context, from Info, to string) (bool, error)
}

// routePair is routeWrite for two locations. It gives no back end if they do not share one.
func (s *Store) routePair(ctx context.Context, from, to string) (fsys FS, fromPath, toPath string, err error) {
	if err := s.Check(from); err != nil {
		return nil, "", "", err
	}
	fsys, toPath, err = s.routeWrite(ctx, to)
	fromScheme, fromAuthority, fromPath := Split(from)
	if scheme, authority, _ := Split(to); scheme != fromScheme || authority != fromAuthority || s.grants != nil && s.grants(from).ID != s.grants(to).ID {
		fsys = nil
	}
	return fsys, fromPath, toPath, err
}

// Rename is as a Renamer's, and errs.Unsupported on an object store.
func (s *Store) Rename(ctx context.Context, from, to string) (err error) {
	defer named(&err, "rename", from)
	fsys, fromPath, toPath, err := s.routePair(ctx, from, to)
	if err != nil {
		return err
	}
	if renamer, ok := fsys.(Renamer); ok {
		return renamer.Rename(ctx, fromPath, toPath)
	}
	return errs.Unsupportedf("renaming on this store")
}

// Copy replaces any file at to. Where it can, the store's server does the work.
func (s *Store) Copy(ctx context.Context, from Info, to string) (err error) {
	if copied, err := s.copyOnServer(ctx, from, to); copied || err != nil {
		return err
	}
	w, err := s.Create(ctx, to)
	if err != nil {
		return err
	}
	defer w.Abort()
	piece := make([]byte, min(from.Size, 8<<20))
	for offset := int64(0); offset < from.Size; offset += int64(len(piece)) {
		piece = piece[:min(int64(len(piece)), from.Size-offset)]
		if err := s.ReadAt(ctx, from, piece, offset); err != nil {
			return err
		}
		if _, err := w.Write(piece); err != nil {
			return err
		}
	}
	return w.Close()
}

func (s *Store) copyOnServer(ctx context.Context, from Info, to string) (copied bool, err error) {
	defer named(&err, "copy", from.Path)
	fsys, fromPath, toPath, err := s.routePair(ctx, from.Path, to)
	if copier, ok := fsys.(Copier); ok && err == nil {
		from.Path = fromPath
		return copier.Copy(ctx, from, toPath)
	}
	return false, err
}
