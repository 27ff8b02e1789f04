package hive

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/lake/internal/home"
)

// What Spark's streams and Databricks' jobs keep beside plain files, to say which of them count.
const (
	streamLog     = "_spark_metadata"
	compactSuffix = ".compact"
	startedMark   = "_started_"
	committedMark = "_committed_"
	maxJobLog     = 1 << 30
)

// dropUncommitted takes out of a listing the files of tasks that failed or were overwritten.
func (s Site) dropUncommitted(ctx context.Context, files []storage.Info, isWhole bool) ([]storage.Info, error) {
	var log []storage.Info
	for _, file := range files {
		if s.isStreamLog(file) {
			log = append(log, file)
		}
	}
	streamed, err := s.readStream(ctx, log)
	if err == nil {
		files, err = streamed.keep(s.Path, files, isWhole)
	}
	if err != nil {
		return nil, err
	}
	return s.dropFailedJobs(ctx, files)
}

func (s Site) isStreamLog(file storage.Info) bool {
	return strings.HasPrefix(home.Within(s.Path, file), streamLog+"/")
}

// A stream is the files that its log calls live, by their paths in the table's folder. It is nil if there is no log.
type stream map[string]bool

// readStream replays the batches since the last one that was compacted.
func (s Site) readStream(ctx context.Context, log []storage.Info) (stream, error) {
	if len(log) == 0 {
		return nil, nil
	}
	batches, first, last := map[int]storage.Info{}, 0, -1
	for _, file := range log {
		name, compacted := strings.CutSuffix(file.Name(), compactSuffix)
		if number, err := strconv.Atoi(name); err == nil && (compacted || batches[number].Path == "") {
			if batches[number], last = file, max(last, number); compacted {
				first = max(first, number)
			}
		}
	}
	var replayed []storage.Info
	for number := first; number <= last; number++ {
		if batches[number].Path == "" {
			return nil, errs.Corruptf("%s lacks batch %d, without which the stream's files are not known", storage.Join(s.Path, streamLog), number)
		}
		replayed = append(replayed, batches[number])
	}
	live := stream{}
	for batch, err := range env.Ahead(ctx, s.width(), slices.Values(replayed), s.readBatch) {
		if err != nil {
			return nil, err
		}
		maps.Copy(live, batch)
	}
	return live, nil
}

func (s Site) readBatch(ctx context.Context, file storage.Info) (stream, error) {
	return env.Cached(ctx, s.Env, "hive stream\x00"+file.Key(), func(ctx context.Context) (stream, int64, error) {
		data, _, err := s.Store.ReadAll(ctx, file.Path, maxJobLog)
		if err != nil {
			return nil, 0, err
		}
		version, entries, _ := bytes.Cut(data, []byte("\n"))
		if string(bytes.TrimSpace(version)) != "v1" {
			return nil, 0, errs.Corruptf("%s does not start with v1, as the log of a Spark stream does", file.Path)
		}
		batch := stream{}
		for decoder := json.NewDecoder(bytes.NewReader(entries)); decoder.More(); {
			var entry struct {
				Path, Action string
				Size         int64
			}
			err := decoder.Decode(&entry)
			decoded, pathErr := url.PathUnescape(entry.Path)
			if err = cmp.Or(err, pathErr); err != nil {
				return nil, 0, errs.Corruptf("%s: %w", file.Path, err)
			}
			batch[streamedAs(decoded)] = entry.Action != "delete" && entry.Size > 0
		}
		return batch, file.Size, nil
	})
}

// streamedAs returns the part of a location that moves with the table: the name, and the partition's folders.
func streamedAs(location string) string {
	names := strings.Split(location, "/")
	first := len(names) - 1
	for first > 0 && IsPartition(names[first-1]) {
		first--
	}
	return strings.Join(names[first:], "/")
}

// keep returns those of a folder's files that count: the hidden ones, the log's, and our own.
func (live stream) keep(dir string, files []storage.Info, isWhole bool) ([]storage.Info, error) {
	if live == nil {
		return files, nil
	}
	found := map[string]bool{}
	files = slices.DeleteFunc(slices.Clone(files), func(file storage.Info) bool {
		name := streamedAs(file.Path)
		_, ours := commitOf(file)
		found[name] = true
		return isData(dir, file) && !live[name] && ours == 0
	})
	if !isWhole {
		return files, nil
	}
	for name, isLive := range live {
		if isLive && !found[name] {
			return nil, errs.New(errs.FileRemoved, "%s names %s, which is gone", storage.Join(dir, streamLog), name)
		}
	}
	return files, nil
}

// jobOfFile finds the id of the Databricks job that wrote a file.
var jobOfFile = regexp.MustCompile(`tid-(\d+)-`)

// A jobRecord is what a job did to one folder.
type jobRecord struct {
	Added, Removed []string
	damage         error
}

// dropFailedJobs goes by each folder's marks. A job that has none is older than the last clean-up, and counts.
func (s Site) dropFailedJobs(ctx context.Context, files []storage.Info) ([]storage.Info, error) {
	type job struct{ dir, id string }
	marked, damaged := map[job]bool{}, map[job]error{}
	var records []storage.Info
	for _, file := range files {
		if id, ok := strings.CutPrefix(file.Name(), startedMark); ok {
			marked[job{storage.Dir(file.Path), id}] = true
		} else if strings.HasPrefix(file.Name(), committedMark) && file.Size > 0 {
			records = append(records, file)
		}
	}
	if len(marked)+len(records) == 0 {
		return files, nil
	}
	added, removed := map[string]bool{}, map[string]bool{}
	for record, err := range env.Ahead(ctx, min(s.width(), home.Width), slices.Values(records), s.readJobRecord) {
		if err != nil {
			return nil, err
		}
		j := job{storage.Dir(records[0].Path), strings.TrimPrefix(records[0].Name(), committedMark)}
		records, marked[j], damaged[j] = records[1:], true, record.damage
		for _, name := range record.Added {
			added[storage.Join(j.dir, name)] = true
		}
		for _, name := range record.Removed {
			removed[storage.Join(j.dir, name)] = true
		}
	}
	var kept []storage.Info
	for _, file := range files {
		location, failed := storage.Join(storage.Dir(file.Path), file.Name()), false
		if match := jobOfFile.FindStringSubmatch(file.Name()); match != nil {
			j := job{storage.Dir(file.Path), match[1]}
			if damaged[j] != nil {
				return nil, damaged[j]
			}
			failed = marked[j] && !added[location]
		}
		if !failed && !removed[location] {
			kept = append(kept, file)
		}
	}
	return kept, nil
}

func (s Site) readJobRecord(ctx context.Context, file storage.Info) (*jobRecord, error) {
	return env.Cached(ctx, s.Env, "hive job\x00"+file.Key(), func(ctx context.Context) (*jobRecord, int64, error) {
		data, _, err := s.Store.ReadAll(ctx, file.Path, maxJobLog)
		if err != nil {
			return nil, 0, err
		}
		record := &jobRecord{}
		if err := json.Unmarshal(data, record); err != nil {
			record = &jobRecord{damage: errs.Corruptf("%s, which says which of its job's files count: %w", file.Path, err)}
		}
		return record, file.Size, nil
	})
}
