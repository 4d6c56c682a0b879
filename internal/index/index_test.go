package index

import (
	"testing"

	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newWriter(t testing.TB) *Writer {
	w, err := OpenWriter(t.TempDir())
	must(t, err)
	t.Cleanup(func() { must(t, w.Close()) })
	return w
}
