package gormlake

import (
	"context"
	"reflect"

	"gorm.io/gorm/schema"

	"github.com/lakesql/lakesql/internal/govalue"
)

func init() { schema.RegisterSerializer("lake", serializer{}) }

// serializer writes JSON as GORM's own does, but reads as Into does: encoding/json would leave
// ZipCode empty for zip_code, and say nothing.
type serializer struct{ schema.JSONSerializer }

func (serializer) Scan(ctx context.Context, field *schema.Field, dst reflect.Value, src any) error {
	value := reflect.New(field.FieldType)
	if err := govalue.Into(value.Interface()).Scan(src); err != nil {
		return err
	}
	field.ReflectValueOf(ctx, dst).Set(value.Elem())
	return nil
}
