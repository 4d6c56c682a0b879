package corpus

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
)

// PDFs returns the paths of the PDFs of R's manuals, the Debian Reference and Debian's history.
func PDFs() ([]string, error) {
	return filesOf(`\.pdf$`, "debian-history", "r-doc-pdf",
		"debian-reference-en", "debian-reference-de", "debian-reference-fr", "debian-reference-ja")
}

// ManPages returns the paths of the Linux man pages.
func ManPages() ([]string, error) { return filesOf(`^/usr/share/man/`, "manpages", "manpages-dev") }

// filesOf returns the files of Debian's packages whose paths match, without symbolic links.
func filesOf(pattern string, packages ...string) (paths []string, err error) {
	listing, err := exec.Command("dpkg", append([]string{"--listfiles"}, packages...)...).Output()
	wanted := regexp.MustCompile(pattern)
	for path := range strings.SplitSeq(string(listing), "\n") {
		if info, err := os.Lstat(path); err == nil && info.Mode().IsRegular() && wanted.MatchString(path) {
			paths = append(paths, path)
		}
	}
	if err != nil || paths == nil {
		return nil, fmt.Errorf("files are missing; install them with: apt install %s", strings.Join(packages, " "))
	}
	return paths, nil
}
