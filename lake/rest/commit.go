package rest

import "context"

// Drop implements iceberg.Service.
func (t *remoteTable) Drop(ctx context.Context) error { return t.catalog.Drop(ctx, t.name) }
