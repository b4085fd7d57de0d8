package poll

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestEveryVoteCountsOnceInAFileOfOneSize(t *testing.T) {
	path := filepath.Join(t.TempDir(), "votes")
	p, err := Open(path, t.Errorf)
	must(t, err)
	empty, _ := os.ReadFile(path)
	var voters sync.WaitGroup
	for range 50 {
		voters.Go(func() {
			for i := range int64(100) {
				if totals, err := p.Add(Counts{2, 1}); err != nil || totals[1] <= i {
					t.Errorf("vote %d is answered with %v, %v", i, totals, err)
				}
			}
		})
	}
	voters.Wait()
	// What is in the file before Close is what a kill would leave.
	full, _ := os.ReadFile(path)
	if totals, _, err := readTotals(bytes.NewReader(full)); totals != (Counts{10_000, 5000}) || len(full) != len(empty) {
		t.Errorf("the file has %v, %v, and grew from %d to %d bytes", totals, err, len(empty), len(full))
	}
	if _, err := Open(path, t.Errorf); err == nil || !strings.Contains(err.Error(), "another precook") {
		t.Errorf("a second server gets %v", err)
	}
	must(t, p.Close())
	if _, err := p.Add(Counts{1, 0}); err == nil {
		t.Error("a closed poll takes a vote")
	}
}

func TestTornWritesKeepTheSyncedVotes(t *testing.T) {
	path := filepath.Join(t.TempDir(), "votes")
	f, _, err := openFile(path)
	must(t, err)
	close(f.stop) // the test does the syncing
	f.syncing.Wait()
	defer f.file.Close()
	defer f.lock.Close()
	for round := range int64(2 * records) {
		_, err := f.add(Counts{1, 0})
		must(t, err)
		written := f.record
		f.sync()
		content, _ := os.ReadFile(path)
		// The next sync and the votes during it touch the other two records.
		for _, torn := range []int{f.record, (f.record + 1) % records} {
			clear(content[recordOffset(torn)+40:][:20])
		}
		if totals, newest, err := readTotals(bytes.NewReader(content)); totals[0] != round+1 || newest != written {
			t.Errorf("after %d votes the file has %v, %v", round+1, totals, err)
		}
	}
}

func TestOtherFilesAreNotOverwritten(t *testing.T) {
	for content, want := range map[string]string{
		"number,name\n1,Anjali\n":           "not a file of votes",
		"\x00precook poll, format 0002, up": "format 2",
	} {
		path := filepath.Join(t.TempDir(), "votes")
		must(t, os.WriteFile(path, []byte(content), 0o666))
		_, err := Open(path, t.Errorf)
		if after, _ := os.ReadFile(path); err == nil || !strings.Contains(err.Error(), want) || string(after) != content {
			t.Errorf("%q gives %v and becomes %q", content, err, after)
		}
	}
}

func FuzzReadTotals(f *testing.F) {
	f.Add(append([]byte{0}, formatRecord(Counts{120, 3})...))
	f.Add([]byte("\x00precook poll, format 0001, votes 1 and"))
	f.Fuzz(func(t *testing.T, content []byte) {
		if totals, _, err := readTotals(bytes.NewReader(content)); err == nil && !bytes.Contains(content, formatRecord(totals)) {
			t.Errorf("read %v, which the file does not hold", totals)
		}
	})
}
