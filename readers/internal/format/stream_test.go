package format

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"testing"
	"testing/fstest"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/storage"
)

func randomInput(size int, p policy) (*Input, []byte) {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	store := storage.New(env.New(env.Settings{}))
	store.Mount("fs", storage.FromFS(fstest.MapFS{"f": {Data: data}}))
	return NewInput(&Blob{store: store, info: storage.Info{Path: "fs://root/f", Size: int64(size)}, policy: p}), data
}

func TestStreamsReturnTheFilesBytes(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	for _, ahead := range []bool{false, true} {
		in, data := randomInput(1<<20, policy{tail: 1000, gap: 1000, window: 40_000, ahead: ahead})
		for range 100 {
			ranges := make([]Range, 1+r.IntN(40))
			for i := range ranges {
				offset := r.Int64N(in.Size)
				ranges[i] = Range{offset, r.Int64N(min(in.Size-offset, 1<<r.IntN(20)) + 1), r.IntN(2) == 0}
			}
			streams, err := in.Streams(t.Context(), ranges)
			if err != nil {
				t.Fatal(err)
			}
			for range 200 {
				i := r.IntN(len(streams))
				s := streams[i]
				if r.IntN(5) == 0 {
					if err := s.SeekTo(ranges[i].Offset + r.Int64N(ranges[i].Length+1)); err != nil {
						t.Fatal(err)
					}
				}
				at, n := s.Offset(), r.IntN(int(min(s.Remaining(), 1<<r.IntN(18)))+1)
				if got, err := s.Take(n); err != nil || !bytes.Equal(got, data[at:][:n]) {
					t.Fatalf("%d bytes at %d of %+v differ: %v", n, at, ranges[i], err)
				}
			}
			if _, err := streams[0].Take(int(streams[0].Remaining()) + 1); !errors.Is(err, errs.Corrupt) {
				t.Fatalf("past the end: %v", err)
			}
			in.CloseStreams()
			if _, err := in.Tail(t.Context()); err != nil {
				t.Fatal(err)
			}
		}
	}
}

func TestNearRangesShareARequestAndLazyOnesWait(t *testing.T) {
	in, _ := randomInput(4<<20, remote)
	ctx, counters := env.WithCounters(t.Context())
	streams, err := in.Streams(ctx, []Range{{0, 100, false}, {5000, 100, false}, {1 << 20, 100, false}, {2 << 20, 100, true}})
	if err != nil {
		t.Fatal(err)
	}
	defer in.CloseStreams()
	for _, s := range streams[:3] {
		if _, err := s.Take(100); err != nil {
			t.Fatal(err)
		}
	}
	if requests, size := counters.Get(env.Requests), counters.Get(env.BytesRead); requests != 2 || size != 5200 {
		t.Errorf("%d requests for %d bytes", requests, size)
	}
	if _, err := in.Streams(ctx, []Range{{Offset: 1, Length: 1 << 62}}); !errors.Is(err, errs.Corrupt) {
		t.Errorf("a range outside the file: %v", err)
	}
}
