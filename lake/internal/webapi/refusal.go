package webapi

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	"github.com/lakesql/lakesql/internal/errs"
)

// A Refusal is an answer whose status is not 2xx.
type Refusal struct {
	Status        int
	Code, Message string // the service's own
	service       string
}

func (r *Refusal) Error() string {
	return fmt.Sprintf("%s answered %d: %.500s", r.service, r.Status, r.Message)
}

func (c *Client) refusal(call Call, r Reply, secret string) error {
	var answer struct {
		Error   struct{ Message, Type string } // Iceberg's shape
		Message string                         // Amazon's and Unity's
		Code    string                         `json:"error_code"`
	}
	_ = json.Unmarshal(r.Body, &answer) // a proxy's answer need not be JSON
	refusal := &Refusal{r.status, cmp.Or(answer.Error.Type, answer.Code), cmp.Or(answer.Error.Message, answer.Message, http.StatusText(r.status)), c.Name}
	for _, hidden := range []string{secret, strings.TrimPrefix(call.Header.Get("Authorization"), "Bearer ")} {
		if hidden != "" {
			refusal.Message = strings.ReplaceAll(refusal.Message, hidden, "(the token)")
		}
	}
	kinds := map[int]errs.Kind{
		http.StatusBadRequest: errs.Invalid, http.StatusNotFound: call.Missing, http.StatusConflict: call.Conflict,
		http.StatusUnauthorized: errs.Denied, http.StatusForbidden: errs.Denied, statusAuthenticationTimeout: errs.Denied,
		http.StatusNotAcceptable: errs.Unsupported, http.StatusMethodNotAllowed: errs.Unsupported,
	}
	if kind := kinds[r.status]; kind != "" {
		return errs.New(kind, "%w", refusal)
	}
	return refusal
}
