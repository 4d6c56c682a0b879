package folder

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"websearch/internal/format/zipped/ziptest"
	"websearch/internal/source"
)

func letter(id int, text string) string {
	return fmt.Sprintf("From: Plumber <p@x.org>\nTo: t@x.org\nCc: c@x.org\nDate: 1 Mar 2024 23:30 -0500\nMessage-ID: <%d@x>\nContent-Type: multipart/mixed; boundary=b\n\n"+
		"--b\n\n%s\n--b\nContent-Disposition: attachment; filename=a.txt\n\nattached %[1]d\n--b--\n", id, text)
}

func filed(id int, status string) string {
	return "From - Fri Mar  1 23:30:00 2024\nX-Mozilla-Status: " + status + "\n" + letter(id, "text") + "\n"
}

func zipOf(t *testing.T, parts ziptest.Parts) string {
	data, _ := io.ReadAll(parts.Zip(t))
	return string(data)
}

func TestAMaildirIsReadWithItsDotFolders(t *testing.T) {
	plain := "From: p@x.org\nSubject: s\n\ntext"
	r := newRig(t, "cur/1.example.org:2,S", plain, "new/2.example.md", plain, "tmp/3.host", plain, "cur/4.host:2,ST", plain, "cur/5.host:2,", "\x00\x01",
		".Sent/cur/6.host:2,S", plain, ".Lists.Go/new/7.host", plain, ".Trash/cur/8.host:2,S", plain, ".notmuch/notes.txt", "text", "dovecot-uidlist", "3 V1")
	settle()
	r.index(".Lists.Go/new/7.host .Sent/cur/6.host:2,S cur/1.example.org:2,S new/2.example.md")
	r.wantCause("cur/5.host:2,", source.Failed, source.Damaged)
	for _, name := range []string{"cur/4.host:2,ST", ".Trash/cur/8.host:2,S"} {
		if r.wantCause(name, source.Skipped, source.Deleted); r.page(name).ByName {
			t.Errorf("%s is found by its name", name)
		}
	}
	r.must(os.Rename(r.path("new/2.example.md"), r.path("cur/2.example.md:2,S")))
	r.must(os.Rename(r.path(".Sent/cur/6.host:2,S"), r.path(".Sent/cur/6.host:2,ST")))
	r.index(".Lists.Go/new/7.host cur/1.example.org:2,S cur/2.example.md:2,S")
	r.wantRead("cur/2.example.md:2,S")
}

func TestOnlyWhatChangedInAMailboxIsReadAgain(t *testing.T) {
	const one, two, three = "J.Doe/3c13d06da6c4", "J.Doe/8ec1e9480e35", "J.Doe/20b9d4854a80"
	with := func(messages ...string) string {
		for i, message := range messages {
			messages[i] += " " + message + "/a.txt"
		}
		return strings.Join(messages, " ")
	}
	r := newRig(t, "J.Doe", filed(1, "0000")+filed(2, "0000"), "J.Doe.msf", "")
	r.index(with(one, two))
	if p := r.page(one + "/a.txt"); r.short(p.Inside) != "J.Doe" || r.short(p.Details().Holder) != one || !p.ByName || p.Size != 10 ||
		p.Details().From != "Plumber <p@x.org>" || p.Details().To != "t@x.org, c@x.org" || p.Date.String() != "2024-03-01" {
		t.Errorf("got %+v", p)
	}
	r.write("J.Doe", filed(1, "0008")+filed(2, "0000")+filed(3, "0000"))
	r.index(with(three, two))
	r.wantRead(with(three))
	r.write("J.Doe", filed(2, "0000")+filed(3, "0000"))
	r.index(with(three, two))
	r.wantRead("")
}

func TestAZipFileLosesNothingToDamageOrABomb(t *testing.T) {
	parts := ziptest.Parts{"a.md": "tea", "b/c.eml": letter(1, "milk"), "d.png": "x", "e.docx": "broken"}
	const all = "z.zip/a.md z.zip/b/c.eml z.zip/b/c.eml/a.txt"
	r := newRig(t, "z.zip", zipOf(t, parts))
	r.index(all)
	r.wantCause("z.zip/e.docx", source.Failed, source.Damaged)
	if !r.page("z.zip/d.png").ByName || !r.page("z.zip").ByName {
		t.Errorf("got %s", r.describe())
	}
	r.write("z.zip", zipOf(t, parts.With("a.md", "coffee")))
	r.index(all)
	r.wantRead("z.zip/a.md")
	r.write("z.zip", zipOf(t, parts)[:100], "other.md", "text")
	r.index("other.md " + all)
	r.wantCause("z.zip", source.Failed, source.Damaged)

	var large strings.Builder // it only claims its size, which keeps the test quick
	archive := zip.NewWriter(&large)
	_, err := archive.CreateRaw(&zip.FileHeader{Name: "a.txt", Method: zip.Deflate, UncompressedSize64: 60 << 20})
	r.must(errors.Join(err, archive.Close()))
	level := ziptest.Parts{}
	for i := range 20 {
		level[fmt.Sprint(i, ".zip")] = large.String()
	}
	bomb := zipOf(t, level)
	r.remove("z.zip")
	r.write("b.eml", "From: p@x.org\nContent-Type: application/zip; name=42.zip\n\n"+bomb)
	r.index("b.eml other.md")
	if r.wantCause("b.eml/42.zip", source.Failed, source.TooLarge); len(r.pages) != 3 {
		t.Errorf("there are %d pages", len(r.pages))
	}
}

func TestAPageThatWentBackToAnEarlierTextHasIt(t *testing.T) {
	const address = "http://example.org/aba"
	data, err := os.ReadFile("testdata/aba.warc")
	if err != nil {
		t.Fatal(err)
	}
	const record = "WARC/1.1\r\n"
	captures := strings.Split(string(data), record)[1:]
	whole, parted := newRig(t, "aba.warc", string(data)), newRig(t, "1.warc", record+captures[0], "2.warc", record+captures[1])
	settle()
	parted.index(address)
	parted.write("3.warc", record+captures[2])
	for _, r := range []*rig{whole, parted} {
		r.index(address)
		if got := r.texts[r.page(address).Text]; !strings.Contains(got, "versiona") {
			t.Errorf("got %q", got)
		}
	}
}
