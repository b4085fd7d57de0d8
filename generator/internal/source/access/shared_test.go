package access

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"precook/generator/internal/sharedtest"
	"precook/generator/internal/source"
	"precook/generator/internal/source/sourcetest"
)

func withPassword(password string) sourcetest.Opener {
	return func(ctx context.Context, in source.Input) (source.Book, error) {
		in.Password = func() (string, error) { return password, nil }
		return Open(ctx, in)
	}
}

func TestPublicFiles(t *testing.T) {
	sourcetest.Shared(t, withPassword("password"), "access/")
}

func output(t testing.TB, program string, args ...string) []byte {
	t.Helper()
	out, err := exec.Command(sharedtest.Program(t, program), args...).Output()
	if err != nil {
		t.Fatalf("%s: %v", program, err)
	}
	return out
}

// unquotedCSV writes the first table as mdb-export -Q does.
func unquotedCSV(t testing.TB, book source.Book) []byte {
	t.Helper()
	text := []byte(strings.Join(book.Tables()[0].Columns, ",") + "\n")
	_, err := book.Scan(t.Context(), 0, func(row *source.Row) error {
		text = append(append(text, bytes.Join(row.Cells, []byte(","))...), '\n')
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func wantSameAsMdbtools(t *testing.T, data []byte) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "exam.mdb")
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	want := output(t, "mdb-export", "-Q", "-T", "%Y-%m-%d", "-D", "%Y-%m-%d", path, "Results")
	if got := unquotedCSV(t, sourcetest.Open(t, Open, sourcetest.Bytes("exam.mdb", data))); !bytes.Equal(got, want) {
		t.Errorf("got %d bytes that differ from mdb-export's %d", len(got), len(want))
	}
}

func TestExamReadsAsInMdbtools(t *testing.T) {
	wantSameAsMdbtools(t, output(t, "xz", "-dc", sharedtest.Path(t, "bench", "sslc-12000.mdb.xz")))
}

// This keeps the builder honest: it must write what another reader understands.
func TestBuiltRowsReadAsInMdbtools(t *testing.T) {
	eachLayout(t, func(t *testing.T, b *builder) {
		longRows(b)
		wantSameAsMdbtools(t, b.bytes())
	})
}

func BenchmarkFullExam(b *testing.B) {
	const twin = "f98b68ac9515c9dfb2803ed62bf7030a72fb6a6ff14958442e0c72745accc0df"
	data := output(b, "xz", "-dc", sharedtest.Path(b, "bench", "sslc-583444.accdb.xz"))
	book := sourcetest.Open(b, Open, sourcetest.Bytes("exam.accdb", data))
	if sum := fmt.Sprintf("%x", sha256.Sum256(unquotedCSV(b, book))); sum != twin {
		b.Fatalf("the rows hash to %s, unlike their CSV twin", sum)
	}
	b.SetBytes(int64(len(data)))
	b.ReportAllocs()
	for b.Loop() {
		if _, err := book.Scan(b.Context(), 0, func(*source.Row) error { return nil }); err != nil {
			b.Fatal(err)
		}
	}
}
