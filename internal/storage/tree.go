package storage

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"iter"
	"path"
	"strconv"
	"syscall"
)

// mostFolderDepth ends a walk that a cycle of symbolic links would make endless.
const mostFolderDepth = 32

// tree is the reading half of FS over anything that has real folders.
type tree struct {
	open    func(name string) (fs.File, error)
	stat    func(name string) (fs.FileInfo, error)
	readDir func(name string) ([]fs.DirEntry, error) // sorted by name
}

func infoOf(name string, info fs.FileInfo) Info {
	if info.IsDir() {
		return Info{Path: name, ModTime: info.ModTime(), IsDir: true}
	}
	inode, touched := identity(info)
	version := strconv.FormatInt(info.ModTime().UnixNano(), 36) + "." + strconv.FormatInt(info.Size(), 36) + "." + strconv.FormatUint(inode, 36)
	return Info{Path: name, Size: info.Size(), ModTime: info.ModTime(), Version: version, touched: touched}
}

// missing takes a path that runs through a file for one that does not exist, as object stores do.
func missing(err error) error {
	if errors.Is(err, syscall.ENOTDIR) {
		return fs.ErrNotExist
	}
	return err
}

func (t tree) Stat(_ context.Context, name string) (Info, error) {
	info, err := t.stat(name)
	if err != nil {
		return Info{}, missing(err)
	}
	return infoOf(name, info), nil
}

func (t tree) List(ctx context.Context, dir string, how Listing) iter.Seq2[Info, error] {
	return func(yield func(Info, error) bool) {
		if _, err := t.walk(ctx, dir, "", how, 0, yield); err != nil {
			yield(Info{}, err)
		}
	}
}

func (t tree) walk(ctx context.Context, root, sub string, how Listing, depth int, yield func(Info, error) bool) (more bool, err error) {
	if depth > mostFolderDepth {
		return false, errors.New("folders nest more than " + strconv.Itoa(mostFolderDepth) + " deep")
	}
	entries, err := t.entries(ctx, path.Join(root, sub))
	if err != nil {
		return false, err
	}
	for _, entry := range entries {
		relative := path.Join(sub, entry.Name())
		if relative <= how.After && (!how.Recursive || entry.Type().IsRegular()) {
			continue
		}
		if err := ctx.Err(); err != nil {
			return false, err
		}
		info, err := t.Stat(ctx, path.Join(root, relative)) // follows a link, which entry.Info does not
		switch {
		case errors.Is(err, fs.ErrNotExist) && isHidden(entry.Name()): // a writer's temporary file
		case errors.Is(err, fs.ErrNotExist) && !t.stillListed(ctx, path.Join(root, sub), entry.Name()):
		case err != nil:
			return false, err
		case info.IsDir && how.Recursive:
			if more, err := t.walk(ctx, root, relative, how, depth+1, yield); !more {
				return false, err
			}
		case relative > how.After && !yield(info, nil):
			return false, nil
		}
	}
	return true, nil
}

func isHidden(name string) bool { return name[0] == '.' || name[0] == '_' }

// entries lists one folder. Something that is not a folder has no entries.
func (t tree) entries(ctx context.Context, dir string) ([]fs.DirEntry, error) {
	entries, err := t.readDir(dir)
	if err != nil {
		if info, statErr := t.Stat(ctx, dir); errors.Is(statErr, fs.ErrNotExist) || statErr == nil && !info.IsDir {
			return nil, nil
		}
	}
	return entries, err
}

// stillListed tells a broken link, whose data a query would silently lack, from a file just deleted.
func (t tree) stillListed(ctx context.Context, dir, name string) bool {
	entries, err := t.entries(ctx, dir)
	for _, entry := range entries {
		if entry.Name() == name {
			return true
		}
	}
	return err != nil
}

func (t tree) openFile(name string) (fs.File, Info, error) {
	f, err := t.open(name)
	if err != nil {
		return nil, Info{}, missing(err)
	}
	info, err := f.Stat()
	if err == nil && info.IsDir() {
		err = fs.ErrNotExist
	}
	if err != nil {
		return nil, Info{}, errors.Join(err, f.Close())
	}
	return f, infoOf(name, info), nil
}

func (t tree) ReadAt(_ context.Context, file Info, p []byte, offset int64) error {
	f, now, err := t.openFile(file.Path)
	if err != nil {
		return err
	}
	defer f.Close()
	if file.Version != "" && file.Version != now.Version {
		return ErrChanged
	}
	var from io.Reader = f
	switch f := f.(type) {
	case io.ReaderAt:
		from = io.NewSectionReader(f, offset, int64(len(p)))
	case io.Seeker:
		_, err = f.Seek(offset, io.SeekStart)
	default: // such as a compressed member of a zip archive
		_, err = io.CopyN(io.Discard, from, offset)
	}
	if err != nil {
		return unexpected(err)
	}
	_, err = io.ReadFull(from, p)
	return unexpected(err)
}

func unexpected(err error) error {
	if errors.Is(err, io.EOF) {
		return io.ErrUnexpectedEOF
	}
	return err
}

func (t tree) ReadAll(_ context.Context, name string, limit int64) ([]byte, Info, error) {
	f, info, err := t.openFile(name)
	if err != nil {
		return nil, Info{}, err
	}
	defer f.Close()
	if info.Size > limit {
		return nil, Info{}, TooLarge(info.Size, limit)
	}
	data := make([]byte, info.Size)
	if _, err := io.ReadFull(f, data); err != nil {
		return nil, Info{}, unexpected(err)
	}
	return data, info, nil
}
