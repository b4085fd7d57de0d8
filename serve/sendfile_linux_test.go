package serve

import (
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/sys/unix"
)

func TestTrailerIsFoundInAFileThatIsPartlyInMemory(t *testing.T) {
	t.Parallel()
	for _, size := range []int{minGzipSize, 4096, 4097, 9000, writePiece, writePiece + 1} {
		content := []byte(incompressible(2 * size))[:size]
		file, err := os.Create(filepath.Join(t.TempDir(), "result"))
		must(t, err)
		defer file.Close()
		first := min(size, 4096)
		_, err = file.WriteAt(content[first:], int64(first))
		must(t, err)
		must(t, file.Sync())
		must(t, unix.Fadvise(int(file.Fd()), 0, 0, unix.FADV_DONTNEED))
		_, err = file.WriteAt(content[:first], 0)
		must(t, err)

		got, tag, err := readTrailer(int(file.Fd()))
		if err != nil || got != int64(size) || tag != contentTag(content[size-len(tag):]) {
			t.Errorf("a file of %d bytes gives %d, %x, %v", size, got, tag, err)
		}
	}
}
