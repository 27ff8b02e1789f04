package spill

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
)

func spillingStore(folder string) *Store {
	return NewStore(env.New(env.Settings{FixedRoom: 1, Options: map[string]string{"spill_dir": folder}}), "a sort", nil)
}

func TestAFullDiskIsAClearError(t *testing.T) {
	s := spillingStore(t.TempDir())
	defer s.Close()
	var err error
	if s.file.file, err = os.OpenFile("/dev/full", os.O_RDWR, 0); err != nil {
		t.Skip(err)
	}
	if _, err = s.Put(make([]byte, 8)); !errors.Is(err, errs.Limit) || !strings.Contains(err.Error(), "spill_dir") || !strings.Contains(err.Error(), "no space left") {
		t.Errorf("got %v", err)
	}
}

func TestAKilledProcessLeavesNoFile(t *testing.T) {
	const folderVariable = "SPILL_UNTIL_KILLED"
	if folder := os.Getenv(folderVariable); folder != "" {
		s := spillingStore(folder)
		_, err := s.Put(make([]byte, 1<<20))
		info, _ := s.file.file.Stat()
		fmt.Println(info.Size(), info.Mode(), err)
		_, _ = os.Stdin.Read(make([]byte, 1))
		return
	}
	folder, child := t.TempDir(), exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), folderVariable+"="+folder)
	_, inErr := child.StdinPipe()
	out, outErr := child.StdoutPipe()
	if err := errors.Join(inErr, outErr, child.Start()); err != nil {
		t.Fatal(err)
	}
	spilled, err := bufio.NewReader(out).ReadString('\n')
	if err := errors.Join(err, child.Process.Kill()); err != nil || child.Wait() == nil || spilled != "1048576 -rw------- <nil>\n" {
		t.Fatalf("the child said %q, %v", spilled, err)
	}
	if left, err := os.ReadDir(folder); err != nil || len(left) > 0 {
		t.Errorf("it left %v, %v", left, err)
	}
}
