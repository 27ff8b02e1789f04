package trino

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/lakesql/lakesql/internal/errs"
)

var kinds = map[string]errs.Kind{
	"SYNTAX_ERROR": errs.Syntax, "NOT_SUPPORTED": errs.Unsupported, "AUTOCOMMIT_WRITE_CONFLICT": errs.Unsupported,
	"MULTI_CATALOG_WRITE_CONFLICT": errs.Unsupported, "UNSUPPORTED_TABLE_TYPE": errs.Unsupported, "UNSUPPORTED_ISOLATION_LEVEL": errs.Unsupported,
	"TABLE_NOT_FOUND": errs.TableNotFound, "SCHEMA_NOT_FOUND": errs.SchemaNotFound,
	"PERMISSION_DENIED": errs.Denied, "READ_ONLY_VIOLATION": errs.ReadOnly, "TRANSACTION_CONFLICT": errs.Conflict,
	"DIVISION_BY_ZERO": errs.Data, "NUMERIC_VALUE_OUT_OF_RANGE": errs.Data, "INVALID_CAST_ARGUMENT": errs.Data,
	"INVALID_FUNCTION_ARGUMENT": errs.Data, "SUBQUERY_MULTIPLE_ROWS": errs.Data, "CONSTRAINT_VIOLATION": errs.Data,
	"QUERY_TEXT_TOO_LARGE": errs.Limit, "HIVE_FILE_NOT_FOUND": errs.FileRemoved, "ICEBERG_COMMIT_ERROR": errs.CommitUnknown,
}

var (
	position       = regexp.MustCompile(`^line \d+:\d+: `)
	missingVersion = regexp.MustCompile(`(?i)snapshot ID does not exist|No version history|Cannot find snapshot with reference`)
)

// An errorName is Trino's name for a failure.
type errorName string

func (n errorName) Error() string { return string(n) }

// isMismatch reports whether Trino's analysis found types that do not go together.
func isMismatch(err error) bool {
	return errors.Is(err, errorName("TYPE_MISMATCH")) || errors.Is(err, errorName("FUNCTION_NOT_FOUND"))
}

func kindOf(failure *failure) errs.Kind {
	switch kind, known := kinds[failure.ErrorName]; {
	case missingVersion.MatchString(failure.Message):
		return errs.VersionNotFound
	case known:
		return kind
	case strings.HasSuffix(failure.ErrorName, "ALREADY_EXISTS"):
		return errs.AlreadyExists
	case strings.HasSuffix(failure.ErrorName, "_BAD_DATA"):
		return errs.Corrupt
	case failure.ErrorType == "INSUFFICIENT_RESOURCES":
		return errs.Limit
	case failure.ErrorType == "USER_ERROR":
		return errs.Invalid
	}
	return errs.Internal
}

// explain gives an error its kind and its place.
func (e *engine) explain(ctx context.Context, sent *request, err error) error {
	if err == nil {
		return nil
	}
	if failure, ok := errors.AsType[*failure](err); ok {
		err = errs.New(kindOf(failure), "Trino: %s (%w)", position.ReplaceAllString(failure.Message, ""), errorName(failure.ErrorName))
		if at := failure.ErrorLocation; sent != nil && at.LineNumber > 0 {
			return sent.locate(err, at.LineNumber, at.ColumnNumber)
		}
		return err
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return fmt.Errorf("the Trino at %s: %w", e.cluster.home.Host, err)
}

// explainWrite knows that a write failed only if the cluster says so.
func (e *engine) explainWrite(ctx context.Context, sent *request, err error) error {
	explained := e.explain(ctx, sent, err)
	if _, refused := errors.AsType[*failure](err); refused || err == nil {
		return explained
	}
	return errs.New(errs.CommitUnknown, "the write may or may not have happened: %w", explained)
}
