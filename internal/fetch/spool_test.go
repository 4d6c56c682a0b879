package fetch

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"os"
	"strconv"
	"testing"
)

func TestLargeBodyIsSpooledWholeOrRefused(t *testing.T) {
	const limit = 2 * spoolStep
	temporary := t.TempDir()
	t.Setenv("TMPDIR", temporary)
	sent := bytes.Repeat([]byte("seven b"), limit)
	client, address := serve(t, Options{MaxBytes: 100}, func(w http.ResponseWriter, r *http.Request) {
		size, _ := strconv.Atoi(r.URL.RawQuery)
		_, _ = w.Write(sent[:size])
	})
	for _, size := range []int{0, spoolStep, spoolStep + 1, limit, limit + 1} {
		address.RawQuery = strconv.Itoa(size)
		response, err := client.Get(t.Context(), Request{URL: address, Limit: func(*Response) int64 { return limit }})
		got := response.Body
		if response.Spool != nil {
			got, _ = io.ReadAll(response.Spool)
			response.Spool.Close()
		}
		if size > limit && !errors.Is(err, ErrTooLarge) || size <= limit && (err != nil || !bytes.Equal(got, sent[:size])) {
			t.Errorf("%d bytes came as %d: %v", size, len(got), err)
		}
	}
	if left, _ := os.ReadDir(temporary); len(left) > 0 {
		t.Errorf("%s is left behind", left[0].Name())
	}
}
