package cli

import (
	"strings"
	"testing"

	"github.com/spf13/pflag"
)

func TestAPathThatCannotBeSavedIsRefused(t *testing.T) {
	var flags sourceFlags
	if _, err := flags.jobs(&pflag.FlagSet{}, []string{"caf\xe9"}, nil); err == nil || !strings.Contains(err.Error(), "caf%E9: this path is not UTF-8") {
		t.Errorf("got %v", err)
	}
}
