package watch

import (
	"os"
	"strings"
)

// mountTable is where Linux lists what is mounted. A mount sets off no watch, so the list is polled.
var mountTable = "/proc/self/mountinfo"

// mountPoints returns the lines of the mount table that are about folders inside the source.
func (t *tree) mountPoints() (lines []string) {
	const pathField = 4
	table, _ := os.ReadFile(mountTable) // other systems have none, and poll the whole folder
	escaped := strings.NewReplacer(" ", `\040`, "\t", `\011`, "\n", `\012`, `\`, `\134`).Replace(t.place.top)
	prefix := strings.TrimSuffix(escaped, "/") + "/"
	for line := range strings.Lines(string(table)) {
		fields := strings.Split(line, " ")
		if len(fields) <= pathField || t.place.file != "" {
			continue
		}
		if relative, isInside := strings.CutPrefix(fields[pathField], prefix); isInside && !strings.Contains("/"+relative, "/.") {
			lines = append(lines, strings.Join(fields[:pathField+1], " "))
		}
	}
	return lines
}
