package glue

import (
	"context"
	"errors"
	"net/http"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	awsglue "github.com/aws/aws-sdk-go-v2/service/glue"
	"github.com/aws/aws-sdk-go-v2/service/glue/types"
	"github.com/aws/smithy-go"
	"github.com/aws/smithy-go/middleware"
	smithyhttp "github.com/aws/smithy-go/transport/http"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/metastore"
)

type client struct {
	api     *awsglue.Client
	catalog *string // nil: the account's own
	web     *http.Client
}

func (c *client) Close() error {
	c.web.CloseIdleConnections()
	return nil
}

func is[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}

// orMissing replaces Glue's error for an absent entity.
func orMissing(err, missing error) error {
	if is[*types.EntityNotFoundException](err) {
		return missing
	}
	return err
}

// orTaken replaces Glue's error for a name that is in use.
func orTaken(err, taken error) error {
	if is[*types.AlreadyExistsException](err) {
		return taken
	}
	return err
}

// markDenials gives a kind to the refusals of every call.
func markDenials(stack *middleware.Stack) error {
	mark := func(ctx context.Context, in middleware.InitializeInput, next middleware.InitializeHandler) (middleware.InitializeOutput, middleware.Metadata, error) {
		out, metadata, err := next.HandleInitialize(ctx, in)
		if refusal, ok := errors.AsType[smithy.APIError](err); ok && refusal.ErrorCode() == "AccessDeniedException" {
			err = errs.New(errs.Denied, "Glue denied access: %s", refusal.ErrorMessage())
		} else if ok && slices.Contains(badCredentialCodes, refusal.ErrorCode()) { // the message may quote the request, with its token
			err = errs.New(errs.Denied, "Glue refused the credentials: %s", refusal.ErrorCode())
		}
		return out, metadata, err
	}
	return stack.Initialize.Add(middleware.InitializeMiddlewareFunc("markDenials", mark), middleware.Before)
}

var badCredentialCodes = []string{
	"UnrecognizedClientException", "InvalidSignatureException", "IncompleteSignature", "IncompleteSignatureException", "InvalidClientTokenId",
	"ExpiredTokenException", "MissingAuthenticationTokenException", "NotAuthorized",
}

// atMostOnce repeats a change only if it was throttled: after any other failure it may have taken
// effect, and its repetition would look like a lost race.
func atMostOnce(o *awsglue.Options) {
	o.Retryer = retryer(retry.RetryableErrorCode{Codes: retry.DefaultThrottleErrorCodes})
}

// outcome marks the failure of a change as unknown unless Glue turned the request down.
func outcome(err error) error {
	response, answered := errors.AsType[*smithyhttp.ResponseError](err)
	refused := answered && response.HTTPStatusCode() >= http.StatusBadRequest && response.HTTPStatusCode() < http.StatusInternalServerError
	refused = refused && response.HTTPStatusCode() != http.StatusRequestTimeout // a proxy's, while Glue carries on
	if err == nil || errors.Is(err, errs.Denied) || refused && !is[*types.OperationTimeoutException](err) && !is[*types.InternalServiceException](err) {
		return err
	}
	return errs.New(errs.CommitUnknown, "the change may have taken effect: %w", err)
}

func (c *client) Schemas(ctx context.Context) ([]string, error) {
	var names []string
	pages := awsglue.NewGetDatabasesPaginator(c.api, &awsglue.GetDatabasesInput{CatalogId: c.catalog})
	for pages.HasMorePages() {
		out, err := pages.NextPage(ctx)
		if err != nil {
			return nil, err
		}
		for _, database := range out.DatabaseList {
			names = append(names, aws.ToString(database.Name))
		}
	}
	return names, nil
}

func (c *client) Schema(ctx context.Context, name string) (*metastore.Schema, error) {
	out, err := c.api.GetDatabase(ctx, &awsglue.GetDatabaseInput{CatalogId: c.catalog, Name: &name})
	if err != nil {
		return nil, orMissing(err, metastore.NoSchema(name))
	}
	if out.Database == nil {
		return nil, metastore.NoSchema(name)
	}
	return &metastore.Schema{Name: name, Location: aws.ToString(out.Database.LocationUri)}, nil
}

func (c *client) Tables(ctx context.Context, schema string) ([]table.Listed, error) {
	var entries []table.Listed
	pages := awsglue.NewGetTablesPaginator(c.api, &awsglue.GetTablesInput{CatalogId: c.catalog, DatabaseName: &schema})
	for pages.HasMorePages() {
		out, err := pages.NextPage(ctx)
		if err != nil {
			return nil, orMissing(err, metastore.NoSchema(schema))
		}
		for _, t := range out.TableList {
			entries = append(entries, table.Listed{Name: aws.ToString(t.Name), IsView: aws.ToString(t.TableType) == metastore.VirtualView})
		}
	}
	return entries, nil
}

func (c *client) Table(ctx context.Context, schema, name string) (*metastore.Table, error) {
	t, err := c.tableRecord(ctx, schema, name)
	if err != nil {
		return nil, err
	}
	return decodeTable(schema, t), nil
}

func (c *client) tableRecord(ctx context.Context, schema, name string) (*types.Table, error) {
	out, err := c.api.GetTable(ctx, &awsglue.GetTableInput{CatalogId: c.catalog, DatabaseName: &schema, Name: &name})
	if err != nil {
		return nil, orMissing(err, metastore.NoTable(schema, name))
	}
	if out.Table == nil {
		return nil, metastore.NoTable(schema, name)
	}
	return out.Table, nil
}

func (c *client) WriteIDs(_ context.Context, t *metastore.Table) (*metastore.WriteIDs, error) {
	return nil, errs.Unsupportedf("reading transactional table %s through Glue, which does not know which writes are committed,", t)
}

func (c *client) CreateSchema(ctx context.Context, schema *metastore.Schema) error {
	_, err := c.api.CreateDatabase(ctx, &awsglue.CreateDatabaseInput{
		CatalogId:     c.catalog,
		DatabaseInput: &types.DatabaseInput{Name: &schema.Name, LocationUri: optional(schema.Location)},
	}, atMostOnce)
	return orTaken(outcome(err), metastore.SchemaExists(schema.Name))
}

// DropSchema looks for itself, and at the last moment, because Glue deletes a database's tables with it.
func (c *client) DropSchema(ctx context.Context, name string) error {
	if tables, err := c.Tables(ctx, name); err != nil {
		return err
	} else if len(tables) > 0 {
		return errs.New(errs.Invalid, "schema %q is not empty: it holds %q", name, tables[0].Name)
	}
	_, err := c.api.DeleteDatabase(ctx, &awsglue.DeleteDatabaseInput{CatalogId: c.catalog, Name: &name}, atMostOnce)
	return orMissing(outcome(err), metastore.NoSchema(name))
}

func (c *client) CreateTable(ctx context.Context, t *metastore.Table) error {
	return metastore.CreateOnce(ctx, c, t, func(t *metastore.Table) error {
		_, err := c.api.CreateTable(ctx, &awsglue.CreateTableInput{CatalogId: c.catalog, DatabaseName: &t.Schema, TableInput: encodeTable(t)}, atMostOnce)
		return orMissing(orTaken(outcome(err), metastore.TableExists(t.Schema, t.Name)), metastore.NoSchema(t.Schema))
	})
}

func (c *client) DropTable(ctx context.Context, t *metastore.Table) error {
	_, err := c.api.DeleteTable(ctx, &awsglue.DeleteTableInput{CatalogId: c.catalog, DatabaseName: &t.Schema, Name: &t.Name}, atMostOnce)
	return orMissing(outcome(err), metastore.NoTable(t.Schema, t.Name))
}

// AlterTable relies on Glue to refuse an update whose VersionId is no longer the table's.
func (c *client) AlterTable(ctx context.Context, t *metastore.Table, change metastore.Change) error {
	current, err := c.tableRecord(ctx, t.Schema, t.Name)
	if err != nil {
		return err
	}
	if err := change.Check(decodeTable(t.Schema, current)); err != nil {
		return err
	}
	if current.VersionId == nil {
		return errs.Unsupportedf("changing table %s, for which Glue gives no version to guard the change with,", t)
	}
	_, err = c.api.UpdateTable(ctx, &awsglue.UpdateTableInput{
		CatalogId:    c.catalog,
		DatabaseName: &t.Schema,
		TableInput:   changedTable(current, change),
		VersionId:    current.VersionId,
		SkipArchive:  aws.Bool(true), // or each commit would count against the quota of table versions
	}, atMostOnce)
	if is[*types.ConcurrentModificationException](err) {
		return change.Settle(ctx, c, t, errs.New(errs.Conflict, "another writer changed table %s", t))
	}
	return change.Settle(ctx, c, t, orMissing(outcome(err), metastore.NoTable(t.Schema, t.Name)))
}
