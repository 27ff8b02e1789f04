package bucket

import (
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/lakesql/lakesql/internal/env"
)

// A watchdog ends a context that goes too long without traffic.
type watchdog struct {
	timeout time.Duration
	cancel  context.CancelCauseFunc

	mu    sync.Mutex
	timer *time.Timer // nil if there is no time limit
}

type watchdogKey struct{}

// A stall is the cause with which a watchdog ends its context.
type stall time.Duration

func (s stall) Error() string {
	return fmt.Sprintf("the store was silent for %s=%s", Timeout.Name, time.Duration(s))
}

// Timeout and Temporary make the SDKs send the part of an upload again.
func (stall) Timeout() bool   { return true }
func (stall) Temporary() bool { return true }

func watch(ctx context.Context, timeout time.Duration) (context.Context, *watchdog) {
	w := &watchdog{timeout: timeout}
	ctx, w.cancel = context.WithCancelCause(ctx)
	if timeout > 0 {
		w.timer = time.AfterFunc(timeout, func() { w.cancel(stall(timeout)) })
	}
	return context.WithValue(ctx, watchdogKey{}, w), w
}

// feed restarts the wait. Bytes that were handed to the network may lie in its buffers for long, where
// their progress cannot be seen, so each slowestUpload of them earns one more period.
func (w *watchdog) feed(sent int64) {
	const slowestUpload, mostBuffered = 256 << 10, 4 << 20
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.timer != nil {
		w.timer.Reset(w.timeout * time.Duration(1+min(sent, mostBuffered)/slowestUpload))
	}
}

func (w *watchdog) stop() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.timer != nil {
		w.timer.Stop()
	}
	w.timer = nil
	w.cancel(nil)
}

// NewClient returns an HTTP client for many ranged reads of one host. secure may be nil.
func NewClient(e *env.Env, secure *tls.Config) *http.Client {
	timeout := Timeout.Of(e)
	return &http.Client{
		Transport: watchedTransport{timeout: timeout, Transport: &http.Transport{
			Proxy:               http.ProxyFromEnvironment,
			DialContext:         (&net.Dialer{Timeout: timeout}).DialContext,
			TLSClientConfig:     secure,
			TLSHandshakeTimeout: timeout,
			IdleConnTimeout:     time.Minute,
			MaxIdleConnsPerHost: 128,
			DisableCompression:  true, // an object stored as gzip must arrive as it is
		}},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

// watchedTransport feeds a request's watchdog as bytes move in either direction. A request that has
// none, as the parts of a long upload do not, gets its own.
type watchedTransport struct {
	*http.Transport
	timeout time.Duration
}

func (t watchedTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	ctx, done := request.Context(), func() {}
	dog, watched := ctx.Value(watchdogKey{}).(*watchdog)
	if !watched {
		ctx, dog = watch(ctx, t.timeout)
		done = dog.stop
	}
	request = request.WithContext(ctx)
	if request.Body != nil && request.Body != http.NoBody {
		var sent int64
		request.Body = &watchedBody{request.Body, func(n int) { sent += int64(n); dog.feed(sent) }, func() {}}
	}
	response, err := t.Transport.RoundTrip(request)
	if err != nil {
		done()
		return nil, err
	}
	dog.feed(0)
	response.Body = &watchedBody{response.Body, func(int) { dog.feed(0) }, done}
	return response, nil
}

type watchedBody struct {
	io.ReadCloser
	moved  func(bytes int)
	closed func()
}

func (b *watchedBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	b.moved(n)
	return n, err
}

func (b *watchedBody) Close() error {
	defer b.closed()
	return b.ReadCloser.Close()
}
