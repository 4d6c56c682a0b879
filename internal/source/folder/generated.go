package folder

import (
	"bytes"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// What programs make is known by a name that no person would give, or by a marker: a file or folder that
// the program leaves in it or beside it. A name such as "build", "vendor" or "Library" proves nothing.

const (
	dependencies    = "it holds a program's dependencies"
	environment     = "it is a virtual environment"
	cache           = "it is a cache"
	buildOutput     = "it holds a build's output"
	bin             = "it is the bin"
	applicationData = "it holds applications' data"
	housekeeping    = "a program keeps it for its own use"
)

// generatedName returns what a file or folder is if its name alone says so. A folder's ends in a slash.
func generatedName(name string) string {
	switch name {
	case "node_modules/", "bower_components/", "jspm_packages/", "site-packages/", "dist-packages/":
		return dependencies
	case "__pycache__/", "__pypackages__/":
		return cache
	case "$RECYCLE.BIN/", "$Recycle.Bin/", "#recycle/":
		return bin
	case "steamapps/":
		return applicationData
	case "System Volume Information/", "lost+found/", "__MACOSX/", "@eaDir/", "Thumbs.db", "desktop.ini", "Desktop.ini", "Icon\r":
		return housekeeping
	}
	switch {
	case strings.HasSuffix(name, ".egg-info/"), strings.HasSuffix(name, ".dist-info/"):
		return buildOutput
	case strings.HasSuffix(name, ".photoslibrary/"):
		return applicationData
	case strings.HasPrefix(name, "NTUSER.DAT"), strings.HasPrefix(name, "ntuser.dat"), isOfficeLock(name):
		return housekeeping
	}
	return ""
}

func isOfficeLock(name string) bool {
	const stemLength = len(".doc")
	if !strings.HasPrefix(name, "~$") {
		return false
	}
	extension := strings.ToLower(path.Ext(name))
	return slices.Contains([]string{".doc", ".dot", ".xls", ".xlt", ".ppt", ".pot", ".pps"}, extension[:min(len(extension), stemLength)])
}

// A marking says that a folder is a program's if it has a marker.
type marking struct {
	name           string // of the folder; empty for any
	inside, beside string // the marker's name
	what           string
}

var markings = [...]marking{
	{inside: "conda-meta", what: environment},
	{name: "vendor", inside: "modules.txt", what: dependencies},
	{name: "vendor", inside: "autoload.php", what: dependencies},
	{name: "vendor", beside: "go.mod", what: dependencies},
	{name: "vendor", beside: "composer.json", what: dependencies},
	{name: "vendor", beside: "Gemfile", what: dependencies},
	{name: "Pods", beside: "Podfile", what: dependencies},
	{name: "deps", beside: "mix.exs", what: dependencies},
	{name: "_build", beside: "mix.exs", what: buildOutput},
	{name: "target", beside: "Cargo.toml", what: buildOutput},
	{name: "target", beside: "pom.xml", what: buildOutput},
	{name: "build", beside: "build.gradle", what: buildOutput},
	{name: "build", beside: "build.gradle.kts", what: buildOutput},
	{name: "obj", inside: "project.assets.json", what: buildOutput},
	{name: "AppData", inside: "Local", what: applicationData},
	{name: "AppData", inside: "Roaming", what: applicationData},
}

// Markers that take more than a row.
const (
	cacheMarker = "CACHEDIR.TAG"
	venvMarker  = "pyvenv.cfg"
	cmakeMarker = "CMakeCache.txt"
)

func isMarker(name string) bool {
	return name == cacheMarker || name == venvMarker || name == cmakeMarker ||
		slices.ContainsFunc(markings[:], func(m marking) bool { return name != "" && (m.inside == name || m.beside == name) })
}

// generatedFolder returns what a listed folder is, if a program made all of it.
func (d *directory) generatedFolder() string {
	name := d.name()
	for _, m := range markings {
		if (m.name == "" || m.name == name) && (m.inside != "" && d.has(m.inside) || m.beside != "" && d.parent.has(m.beside)) {
			return m.what + ", as " + m.inside + m.beside + " shows"
		}
	}
	parent := filepath.Base(filepath.Dir(d.realPath))
	switch {
	case d.has(cacheMarker) && isCacheTag(filepath.Join(d.realPath, cacheMarker)):
		return cache + ", as " + cacheMarker + " shows"
	case d.has(venvMarker) && strings.HasSuffix(strings.ToLower(name), "env"):
		return environment + ", as " + venvMarker + " shows"
	case d.has(cmakeMarker) && !d.has("CMakeLists.txt") && !d.isHome():
		return buildOutput + ", as " + cmakeMarker + " shows"
	case parent == "pkg" && name == "mod" && (d.has("cache") || strings.HasSuffix(d.relative, "go/pkg/mod/")):
		return dependencies
	case name == "Trash" && d.has("files") && d.has("info"):
		return bin
	case parent == "snap" && d.has("common") && d.has("current"), strings.HasSuffix(name, ".app") && d.has("Contents"):
		return applicationData
	}
	return generatedName(name + "/")
}

// isCacheTag checks the signature that https://bford.info/cachedir/ asks for.
func isCacheTag(name string) bool {
	data, _ := readSmallFile(name)
	return bytes.HasPrefix(data, []byte("Signature: 8a477f597d28d172789f06886806bc55"))
}

// partsMadeBy returns a function that says what an entry is, for a folder in which a program's files may
// stand beside a person's. It returns nil for other folders.
func (d *directory) partsMadeBy() func(name string) string {
	switch {
	case d.has(venvMarker): // as `python -m venv .` leaves a project
		return func(name string) string {
			if slices.Contains([]string{venvMarker, "bin/", "lib/", "lib64/", "include/", "share/", "Scripts/", "Lib/", "Include/"}, name) {
				return "it is part of a virtual environment, as " + venvMarker + " shows"
			}
			return ""
		}
	case d.name() == "Library" && (d.has("Application Support") || d.parent.isHome() && d.has("Caches", "Preferences")):
		return func(name string) string {
			if name == "Mobile Documents/" || name == "CloudStorage/" { // iCloud Drive, Dropbox and the like
				return ""
			}
			return applicationData
		}
	}
	return nil
}

// generatedEntry returns what an entry of a folder is, if that can be told without listing it.
func (d *directory) generatedEntry(name string) string {
	if d.generatedParts != nil {
		if reason := d.generatedParts(name); reason != "" {
			return reason
		}
	}
	return generatedName(name)
}

// isHome also knows other people's home folders, and copies of them.
func (d *directory) isHome() bool {
	if d == nil {
		return false
	}
	home, _ := os.UserHomeDir()
	if resolved, err := filepath.EvalSymlinks(home); err == nil && resolved == d.realPath {
		return true
	}
	return d.has(".bashrc", ".bash_profile", ".profile", ".zshrc", ".zprofile", ".CFUserTextEncoding", "NTUSER.DAT")
}
