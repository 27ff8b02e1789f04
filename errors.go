package lakesql

import "github.com/lakesql/lakesql/internal/errs"

// The kinds of failure. Test for one with errors.Is.
var (
	// ErrSyntax is SQL that does not parse.
	ErrSyntax error = errs.Syntax
	// ErrInvalid is a wrong name, type, option or argument.
	ErrInvalid error = errs.Invalid
	// ErrData is an overflow, a division by zero, or a value that does not convert.
	ErrData error = errs.Data
	// ErrTableNotFound is a table that does not exist.
	ErrTableNotFound error = errs.TableNotFound
	// ErrSchemaNotFound is a schema that does not exist.
	ErrSchemaNotFound error = errs.SchemaNotFound
	// ErrVersionNotFound is a version, snapshot, branch, tag or time that a table does not have.
	ErrVersionNotFound error = errs.VersionNotFound
	// ErrAlreadyExists is a table, schema or column that is in the way.
	ErrAlreadyExists error = errs.AlreadyExists
	// ErrUnsupported is SQL, or a feature of a table or file, that the driver refuses.
	ErrUnsupported error = errs.Unsupported
	// ErrLimit is a limit that was passed, such as memory_limit.
	ErrLimit error = errs.Limit
	// ErrConflict is a write that lost to another writer and changed nothing. It can be run again.
	ErrConflict error = errs.Conflict
	// ErrCommitUnknown is a write that may or may not have happened. Look before running it again.
	ErrCommitUnknown error = errs.CommitUnknown
	// ErrReadOnly is a write to something that is read-only.
	ErrReadOnly error = errs.ReadOnly
	// ErrDenied is a location outside the catalog, or a request that a server refused.
	ErrDenied error = errs.Denied
	// ErrCorrupt is a file that breaks its format.
	ErrCorrupt error = errs.Corrupt
	// ErrFileRemoved is a file that a table's version needs and that is gone, as after VACUUM.
	ErrFileRemoved error = errs.FileRemoved
)

// Error is a failure of one of those kinds. Its Line and Column count from 1 and give the place in
// the SQL text, or are 0. Find it with errors.As.
type Error = errs.Error
