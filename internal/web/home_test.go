package web

import (
	"bytes"
	"encoding/base64"
	"image"
	"image/color"
	"image/png"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"testing"
	"time"

	"websearch/internal/format/pdf/pdftest"
	"websearch/internal/format/zipped/ziptest"
	"websearch/internal/weburl"
)

const (
	hostileSVG = `<svg xmlns="http://www.w3.org/2000/svg" width="80" height="60" onload="document.documentElement.id = 'ran'">
		<rect width="80" height="60" fill="teal"/><script>localStorage.hacked = 1</script></svg>`
	hostileHTML = `<title>Trap</title><p>A booby trap.<script>localStorage.hacked = 1</script>`
)

func picture(t *testing.T) string {
	canvas := image.NewRGBA(image.Rect(0, 0, 320, 200))
	for y := range 200 {
		for x := range 320 {
			canvas.Set(x, y, color.RGBA{uint8(60 + x/3), uint8(190 - y/2), uint8(220 - y), 255})
		}
	}
	var out bytes.Buffer
	check(t, png.Encode(&out, canvas))
	return out.String()
}

func pdfOf(pages ...string) string {
	var file pdftest.File
	for _, text := range pages {
		file.Pages = append(file.Pages, pdftest.Text(72, 700, 12, text))
	}
	return string(file.Bytes())
}

func zipOf(t *testing.T, parts ziptest.Parts) string {
	content, err := io.ReadAll(parts.Zip(t))
	check(t, err)
	return string(content)
}

const receipt = "The roof was paid for by cheque.\n"

var mailbox = `From owner@example.org Mon Mar  3 09:00:00 2025
From: Owner <owner@example.org>
To: Roofer <roofer@example.org>
Subject: A leak in the roof
Date: Mon, 3 Mar 2025 09:00:00 +0100
Message-ID: <1@example.org>

Water comes in by the chimney.

From roofer@example.org Tue Mar  4 10:30:00 2025
From: Roofer <roofer@example.org>
To: Owner <owner@example.org>
Cc: Office <office@example.org>
Subject: Re: A leak in the roof
Date: Tue, 4 Mar 2025 10:30:00 +0100
Message-ID: <2@example.org>
In-Reply-To: <1@example.org>
Content-Type: multipart/mixed; boundary=b

--b

The flashing has cracked. My estimate is attached.

> Water comes in by the chimney.
--b
Content-Type: text/plain
Content-Disposition: attachment; filename="estimate 1.txt"
Content-Transfer-Encoding: base64

` + base64.StdEncoding.EncodeToString([]byte("Scaffolding for the roof costs 400.\n")) + `
--b--
`

// homeFiles are what people keep. All but the messages and those named for a day are of today.
func homeFiles(t *testing.T) map[string]string {
	const warranty = "# Warranty\n\nThe slates of the roof are guaranteed for thirty years from the day of fitting.\n"
	return map[string]string{
		"House/2023-05-02 warranty.md":  warranty,
		"Backup/2023-05-02 warranty.md": warranty,
		"House/roof plan.png":           picture(t),
		"House/drawing.svg":             hostileSVG,
		"House/trap.html":               hostileHTML,
		"Tax papers/old.zip":            zipOf(t, ziptest.Parts{"2019/receipt.txt": receipt}),
		"Mail/Inbox.mbox":               mailbox,
	}
}

func homeSite(t *testing.T, options Options) *site {
	s := newSite(t, options, nil)
	s.add("home", "", homeFiles(t))
	return s
}

func (s *site) path(below string) string { return filepath.Join(s.dir, filepath.FromSlash(below)) }

// entry returns the query string that names a file below the site's folder.
func (s *site) entry(below string) string {
	return "?url=" + url.QueryEscape(weburl.FileURL(s.path(below)))
}

// swap puts a link in a file's or a folder's place.
func (s *site) swap(below, target string) {
	s.t.Helper()
	check(s.t, os.RemoveAll(s.path(below)))
	check(s.t, os.Symlink(target, s.path(below)))
}

func today() string { return time.Now().Format(time.DateOnly) }
