package cli

import (
	"io"
	"os"
	"path/filepath"
	"testing"
)

func TestProgressStaysOffAnErrorStreamOfItsOwn(t *testing.T) {
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	if (Streams{Out: io.Discard, Err: log}).meter() != io.Discard {
		t.Error("a quiet run under cron would send mail")
	}
	if (Streams{Out: log, Err: log}).meter() != log {
		t.Error("a log of both streams has no progress")
	}
}
