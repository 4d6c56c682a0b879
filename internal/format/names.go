package format

import (
	"path"
	"strings"
	"unicode"

	"websearch/internal/fetch"
)

// The names that software gives to its prose.
const proseNames = "readme changelog changes news copyright copying license licence authors contributors " +
	"credits thanks todo install faq history notice hacking contributing announce features whatsnew bugs maintainers acks"

// What a URL that ends so leads to is never read.
const mediaExtensions = ".png .jpg .jpeg .gif .webp .avif .svg .svgz .ico .bmp .tif .tiff .heic .psd .eps " +
	".mp3 .m4a .aac .ogg .oga .opus .flac .wav .mp4 .m4v .mov .avi .mkv .webm .ogv .mpg .mpeg .wmv .flv .swf " +
	".css .woff .woff2 .ttf .otf .eot " +
	".mobi .xls .ppt .zip .tar .tgz .bz2 .xz .zst .7z .rar .jar .war .whl .deb .rpm .apk .dmg .iso .img .msi .exe .dll .so .wasm"

// Pages that a server makes end so, and wget saves them under the same names.
const scriptExtensions = ".php .asp .aspx .jsp .cgi .cfm"

// IsMedia reports whether a URL is named like an image, a sound, a film, a font, a style sheet, a
// program or a bundle of files, so that it is not worth a request.
func IsMedia(address string) bool {
	return isMediaName(baseName(File{Name: address, Served: true}))
}

func isMediaName(name string) bool { return listed(mediaExtensions, strings.ToLower(path.Ext(name))) }

// isProseName takes README, README.Debian, changelog.Debian.amd64 and LICENSE-MIT, but not
// install.sh or history.db.
func isProseName(name string) bool {
	stem, rest := name, ""
	if end := strings.IndexAny(name, ".-_"); end >= 0 {
		stem, rest = name[:end], name[end+1:]
	}
	if !listed(proseNames, strings.ToLower(stem)) || isMediaName(name) {
		return false
	}
	if stem == strings.ToUpper(stem) {
		return true
	}
	// In any other case it may be a program's own word, as in History.java.
	return rest == "" || rest == "old" || unicode.IsDigit(rune(rest[0])) || strings.HasPrefix(rest, "Debian") ||
		strings.EqualFold(stem, "changelog") && len(path.Ext(name)) > len(".json")
}

// mayBeKnownByContent reports whether a file that has no row should be opened to see how it begins.
func mayBeKnownByContent(f File) bool {
	name := baseName(f)
	if f.Bulky || !isVague(fetch.MediaType(f.ContentType)) {
		return f.AnyText
	}
	return f.AnyText || mayBePage(name) || hasNoType(name) || listed(docBookExtensions+" "+roffExtensions, extension(f))
}

// hasNoType takes "notes", and names whose dot begins no extension: "v2.16-ReleaseNotes", "MORE.STUFF".
func hasNoType(name string) bool {
	const longestExtension = 4 // in capitals, as old systems wrote them
	stem, _, _ := strings.Cut(name, ".")
	ending := strings.TrimPrefix(path.Ext(name), ".")
	return ending == "" || unicode.IsDigit(rune(ending[0])) && strings.ContainsAny(ending, "-_ ") || ending[0] == ' ' ||
		len(ending) > longestExtension && name == strings.ToUpper(name) || stem == "ChangeLog"
}

// isLikePage takes the names under which wget saves pages: "about", "index.php" and "page.php?id=1".
func isLikePage(name string) bool {
	name, _, _ = strings.Cut(name, "?")
	extension := strings.ToLower(path.Ext(name))
	return extension == "" || listed(scriptExtensions, extension)
}

// mayBePage also takes the names that only the content can show to be a page's: "list.do?id=1",
// "page.php@id=1" as wget writes it on Windows, and "index.html.1" or "index.html.fr".
func mayBePage(name string) bool {
	const longestSuffix = len("fr")
	if strings.Count(name, ".") == 1 && !strings.Contains(name, "=") {
		return isLikePage(name)
	}
	_, suffix, follows := strings.Cut(name, ".html.")
	before, query, _ := strings.Cut(strings.Replace(name, "@", "?", 1), "?")
	return isLikePage(name) || follows && len(suffix) <= longestSuffix || strings.Contains(query, "=") && !isMediaName(before)
}

// isSavedQuery reports whether a name can only be that of a server's answer.
func isSavedQuery(name string) bool { return strings.Contains(name, "?") && isLikePage(name) }

// isLockFile takes the file such as "~$report.docx" in which Office notes who has a document open.
func isLockFile(name string) bool {
	return strings.HasPrefix(name, "~$") && rowByExtension(name) != nil && rowByExtension(name).open != nil
}
