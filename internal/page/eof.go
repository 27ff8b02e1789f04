package page

import (
	"errors"
	"fmt"
	"io"
)

// NotEOF rewraps a failure that matches io.EOF, such as a dropped connection, which would
// otherwise pass for the end of the rows. It returns any other error as it is.
func NotEOF(err error) error {
	if errors.Is(err, io.EOF) {
		return fmt.Errorf("%s (%w)", err.Error(), io.ErrUnexpectedEOF)
	}
	return err
}
