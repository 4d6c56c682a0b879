package query

import (
	"strings"
	"unicode"

	"websearch/internal/doc"
)

// family returns the extensions that an everyday name of a type stands for, with spaces between them.
func family(name string) string {
	switch name {
	case "word":
		return "doc docx docm dot dotx dotm odt ott rtf pages"
	case "excel", "spreadsheet", "spreadsheets", "sheet", "sheets":
		return "xls xlsx xlsm xlsb xlt xltx xltm ods ots csv tsv numbers"
	case "slides", "powerpoint", "presentation", "presentations":
		return "ppt pptx pptm pps ppsx ppsm pot potx odp otp"
	case "image", "images", "picture", "pictures", "photo", "photos":
		return "jpg jpeg png gif webp avif heic heif tif tiff bmp svg ico psd xcf raw dng cr2 cr3 nef arw orf raf rw2"
	case "audio", "music":
		return "mp3 m4a m4b aac flac wav ogg oga opus wma aif aiff"
	case "video", "videos", "movie", "movies":
		return "mp4 m4v mov mkv avi webm wmv mpg mpeg mts 3gp"
	case "archive", "archives":
		return "zip tar gz tgz bz2 xz zst 7z rar"
	case "book", "books", "ebook":
		return "epub mobi azw azw3 djvu fb2"
	case "mail", "email":
		return "eml emlx msg"
	case "jpg", "jpeg":
		return "jpg jpeg"
	case "tif", "tiff":
		return "tif tiff"
	case "markdown":
		return "md markdown"
	case "text":
		return "txt"
	}
	return ""
}

// typesNamed returns what the word after type: stands for. A file counts by its extension even if it
// could not be read, and a page that has none counts by the type of its text.
func typesNamed(word string) (types []doc.Type, extensions []string) {
	if t, ok := doc.TypeNamed(word); ok {
		types = append(types, t)
	}
	extensions = strings.Fields(family(word))
	if types == nil {
		for _, extension := range extensions {
			if t, ok := doc.TypeNamed(extension); ok {
				types = append(types, t)
			}
		}
	}
	if doc.IsExtension(word) {
		extensions = append(extensions, word)
	}
	return types, extensions
}

// IsGuess reports whether a filter is a type: that names nothing known. It is a filter only if the
// index has a file with that extension, and is otherwise text, as in "type:int".
func (f *Filter) IsGuess() bool {
	return f.Field == TypeField && len(f.Types) == 0 && len(f.Extensions) == 1
}

func isWordy(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r) }
