package opensearch

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"websearch/internal/index"
	"websearch/internal/search"
	disk "websearch/internal/search/local"
)

func message(from, to, date, subject, body string) string {
	return fmt.Sprintf("From: %s\nTo: %s\nDate: %s 10:00:00 +0000\nSubject: %s\nMessage-ID: <%[4]s@example.org>\n\n%s\n", from, to, date, subject, body)
}

// home publishes a folder with copies, dates, messages and pictures. Its local engine is the one that serves strangers.
func home(t *testing.T) (*library, search.Engine, search.Engine) {
	const invoice, lease = "An invoice for the roof. See [the terms](terms.md).", "# Lease\n\nThe flat is let for a year."
	files := map[string]string{
		"Taxes/2025-03-14 invoice.md": invoice, "Backup/Old Taxes/2023-01-05 bill.md": invoice, "Roofing/2024-07-01 paid.txt": invoice,
		"Taxes/terms.md": "Pay in thirty days.", "Backup/Old Taxes/terms.md": "Pay in sixty days.",
		"Flat/2022-02-02 lease.md": lease, "Backup/2021-01-01 tenancy.md": lease,
		"Taxes/2025-04-02 invoice.md": "An invoice for the boiler, which broke in March.",
		"Notes/2020-05-05 phone.txt":  "Call 020 7946 0958 about the time sheets, the iso 9001 audit and the invocation. Walked there.",
		"Notes/2020-05-06 words.txt":  "A timesheet, an invoke, 12,480 pounds and some talking. The time sheetrock is late.",
		"Notes/2020-05-07 false.txt":  "The time sheetrock has come.",
		"Post/2019-01-01 wasser.html": `<html lang="de"><title>Post</title><p>Die Wasserrechnung für die Tür ist da.`,
		"Post/2019-01-02 tuer.html":   `<html lang="de"><title>Brief</title><p>Die Rechnung für die Tuer und die Tour.`,
		"Mail/one.eml":                message("Roof Plumber <plumber@example.org>", "Owner <owner@example.org>", "Mon, 3 Mar 2025", "boiler", "The invoice follows."),
		"Mail/two.eml":                message("Owner <owner@example.org>", "Tax Office <office@example.com>, plumber@example.org", "Tue, 4 Jun 2024", "return", "My invoice is late."),
		"Taxes/passport-scan.jpg":     "\xff\xd8\xff\xe0\x00\x10JFIF\x00",
	}
	for i := range 70 { // more than are scored in full, and the last is a copy of the first
		files[fmt.Sprintf("Diary/%d-06-01 day.txt", 1930+i)] = strings.Repeat("weather ", 1+i%69) + fmt.Sprintf("on day%d", i%69)
	}
	c, l := realCluster(t), newLibrary(t).put("", files)
	l.publish(c)
	local := search.New(disk.NewPublic(l.dir))
	t.Cleanup(func() { local.Close() })
	return l, local, search.New(c)
}

// agree checks that the engines give the very same response.
func agree(t *testing.T, local, cluster search.Engine, request search.Request) *search.Response {
	t.Helper()
	request.Count = true
	want, err := local.Search(t.Context(), request)
	must(t, err)
	got, err := cluster.Search(t.Context(), request)
	must(t, err)
	for _, response := range []*search.Response{want, got} {
		for i := range response.Results {
			response.Results[i].Score = 0
		}
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%q:\nlocal   %+v\ncluster %+v", request.Query, want, got)
	}
	return got
}

func TestClusterEntriesAnswerAsTheLocalOnesDo(t *testing.T) {
	l, local, cluster := home(t)
	for _, text := range []string{
		"invoice", "roof", "bill", "paid", "tenancy", "lease", `"tenancy" flat`, "roof NOT bill", "roof NOT backup", "flat NOT tenancy", "title:bill", "roof NOT title:bill",
		"terms.md", "roofing invoice", "in:taxes", "roof in:Backup", `roof in:"backup/old taxes"`, "roof NOT in:backup", "roof in:taxes in:roofing", "in:" + l.folders[""] + "/Flat",
		"type:md roof", "type:txt roof", "type:mail", "invoice NOT type:markdown", "from:plumber", `from:"roof plum"`, "to:office", "to:example.com", "invoice NOT from:owner", "to:plumber from:owner",
		"roof date:2023", "roof after:2024", "roof before:2024", "roof NOT date:2025", "invoice date:2025-03", "roof site:backup", "roof NOT site:taxes",
		"sort:date", "invoice sort:date", "roof flat sort:date", "sort:date in:backup", "sort:date before:2023-06", "weather sort:date",
		"invoice March 2025", "invoice June 2024", "roof January 2023", "weather", "weather before:1940", "day0",
		"02079460958", "in:notes NOT 02079460958", "timesheet", "iso9001", "NOT timesheets in:notes", "12480", "invoce", "walking", "rechnung", `"rechnung"`, "tür", "tuer", "*voic*", "*oice",
	} {
		if response := agree(t, local, cluster, search.Request{Query: text, Top: 10}); len(response.Results) == 0 && text != "roof flat sort:date" {
			t.Errorf("%q finds nothing", text)
		}
	}
	// One entry must pass all of the filters.
	for _, text := range []string{"roof in:backup date:2025", "roof type:txt in:taxes", "from:lumber", "in:axes", "date:1900", "passport", "type:jpg"} {
		if response := agree(t, local, cluster, search.Request{Query: text, Top: 10}); response.Found {
			t.Errorf("%q finds %+v", text, response.Results)
		}
	}
	for _, text := range []string{"boil", "voice", "invoise roof", "tenacy"} {
		if response := agree(t, local, cluster, search.Request{Query: text, Top: 10, Fallback: true}); len(response.Results) == 0 {
			t.Errorf("%q falls back on nothing", text)
		}
	}

	random := rand.New(rand.NewPCG(7, 8))
	words := strings.Fields("invoice roof flat bill backup in:taxes in:backup type:md type:txt date:2025 after:2022 before:2024 from:owner to:plumber site:flat")
	for range 60 {
		text := "sort:date"
		for range 1 + random.IntN(3) {
			text += []string{" ", " ", " NOT "}[random.IntN(3)] + words[random.IntN(len(words))]
		}
		agree(t, local, cluster, search.Request{Query: text, Top: 5})
	}

	for _, name := range []string{"Taxes/2025-03-14%20invoice.md", "Backup/Old%20Taxes/2023-01-05%20bill.md", "Mail/one.eml"} {
		request := search.PageRequest{URL: "file://" + l.folders[""] + "/" + name, Query: "invoice", Answers: true}
		want, err := local.Page(t.Context(), request)
		must(t, err)
		if got, err := cluster.Page(t.Context(), request); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v, want %+v", name, got, err, want)
		}
	}
}

func TestClusterIsGivenNoEarlierCopyOrBareName(t *testing.T) {
	c := realCluster(t)
	files := fruit("apple", "fig", "lime", "pear", "plum")
	files["secret.html"] = "<title>Secret</title><p>The fruit that was withdrawn."
	files["fruit.jpg"] = "\xff\xd8\xff\xe0\x00\x10JFIF\x00"
	l := newLibrary(t).put(orchard, files)
	secret := filepath.Join(l.folders[orchard], "secret.html")
	must(t, os.WriteFile(secret, make([]byte, 50), 0o600))
	must(t, os.Chtimes(secret, time.Now(), time.Now().Add(time.Minute)))
	if source := l.put(orchard, nil).job().Sources[0]; source.Count(index.Earlier) != 1 || source.Count(index.NameOnly) == 0 {
		t.Fatalf("the index has %d earlier copies and %d names", source.Count(index.Earlier), source.Count(index.NameOnly))
	}
	l.publish(c)
	expect(t, c, "apple fig lime pear plum", 1)
	for _, name := range []string{"secret.html", "fruit.jpg"} {
		if _, err := search.New(c).Page(t.Context(), search.PageRequest{URL: orchard + name}); !errors.Is(err, search.ErrNoPage) {
			t.Errorf("%s gives %v", name, err)
		}
	}
}
