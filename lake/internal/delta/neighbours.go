package delta

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/lake/internal/write"
)

// Before S3 had conditional puts, writers kept each other out by other means, and then wrote a commit
// over whatever was there. Trino's means is a lock file, and Spark's a table in DynamoDB.
const (
	lockFolder = "_sb_lock"
	lockInfix  = ".sb-lock_"
	// lockFor is how long a killed writer keeps others waiting. It is less than they keep trying.
	lockFor = time.Minute
	// dynamoFolder is where the DynamoDB log store leaves a copy of each commit.
	dynamoFolder = ".tmp"
)

// A trinoLock is the contents of a lock file.
type trinoLock struct {
	Cluster string `json:"clusterId"`
	Query   string `json:"owningQuery"`
	Expires int64  `json:"expirationEpochMillis"`
}

func (l *log) isOnS3() bool {
	scheme, _, _ := storage.Split(l.Dir)
	return scheme == "s3"
}

// lockAgainstTrino takes Trino's lock on a commit's name, if Trino shows signs of writing this table.
func (l *log) lockAgainstTrino(ctx context.Context, previous *state, name string) (unlock func(), err error) {
	if !l.isOnS3() {
		return func() {}, nil
	}
	locks, err := l.checkLocks(ctx, name, "")
	if err != nil {
		return nil, err
	}
	if used, err := l.usedByTrino(ctx, previous, locks > 0); err != nil || !used {
		return func() {}, err
	}
	lock := trinoLock{"lakesql", uuid.NewString(), time.Now().Add(lockFor).UnixMilli()}
	location := storage.Join(l.dir, lockFolder, name+lockInfix+lock.Query)
	unlock = func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), settleFor)
		defer cancel()
		_ = l.Store.Remove(ctx, location) // one that stays expires
	}
	data, err := json.Marshal(lock)
	if err == nil {
		err = storage.Put(ctx, l.Store, location, data)
	}
	if err == nil {
		_, err = l.checkLocks(ctx, name, location)
	}
	if err != nil {
		unlock()
	}
	return unlock, err
}

// checkLocks counts the lock files, and gives write.ErrRaced if another writer holds the one on name.
func (l *log) checkLocks(ctx context.Context, name, ours string) (int, error) {
	locks, err := storage.Collect(l.Store.List(ctx, storage.Join(l.dir, lockFolder), storage.Listing{}))
	for _, file := range locks {
		if file.Path == ours || !strings.HasPrefix(file.Name(), name+lockInfix) {
			continue
		}
		data, _, err := l.Store.ReadAll(ctx, file.Path, smallBytes)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return 0, err
		}
		var lock trinoLock
		if json.Unmarshal(data, &lock) == nil && lock.Expires >= time.Now().UnixMilli() {
			return 0, write.ErrRaced
		}
	}
	return len(locks), err
}

// usedByTrino also looks for Trino's statistics and its recent commits, as its locks last only a moment.
func (l *log) usedByTrino(ctx context.Context, st *state, hasLocks bool) (bool, error) {
	key := "delta.trino " + l.Dir
	used, looked := env.Peek[bool](ctx, l.Env, key)
	if used = used || hasLocks; !used && !looked {
		var err error
		if used, err = l.holdsFile(ctx, storage.Dir(l.analysisPath()), ""); err != nil {
			return false, err
		}
	}
	if !used {
		for h, err := range env.Ahead(ctx, l.width(), slices.Values(st.commits), l.skim) {
			if err != nil {
				return false, err
			}
			used = used || h.info != nil && strings.HasPrefix(h.info.ClusterID, "trino")
		}
	}
	env.Put(l.Env, key, used, int64(len(key)))
	return used, nil
}

func (l *log) holdsFile(ctx context.Context, dir, infix string) (bool, error) {
	for info, err := range l.Store.List(ctx, dir, storage.Listing{}) {
		if err != nil || strings.Contains(info.Name(), infix) {
			return err == nil, err
		}
	}
	return false, nil
}

// checkNoDynamoDB refuses a table whose other writers would put their commits over ours.
func (s *snapshot) checkNoDynamoDB(ctx context.Context) error {
	if !s.isOnS3() || s.Ratifier != nil {
		return nil
	}
	refuse := func(sign string) error {
		return errs.Unsupportedf("writing to a table whose commits go through the DynamoDB log store, as %s shows,", sign)
	}
	for key, value := range s.metadata.Configuration {
		if key, value := strings.ToLower(key), strings.ToLower(value); strings.Contains(key, "dynamodblogstore") ||
			strings.Contains(value, "dynamodb") && (strings.Contains(key, "logstore") || strings.Contains(key, "locking_provider")) {
			return refuse("its property " + key)
		}
	}
	copies := storage.Join(s.dir, dynamoFolder)
	found, err := s.holdsFile(ctx, copies, ".json.")
	if found {
		return refuse(copies)
	}
	return err
}
