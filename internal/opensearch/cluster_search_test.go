package opensearch

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"websearch/internal/doc"
	"websearch/internal/query"
	"websearch/internal/search"
	disk "websearch/internal/search/local"
)

// manual returns a small index with something of everything in it, and both engines for it.
func manual(t *testing.T) (*library, search.Engine, *Cluster) {
	c := realCluster(t)
	files := map[string]string{}
	for name, body := range map[string]string{
		"install":      `<title>Installation</title><h1 id="top">Installing the server</h1><p>Run the installer, then install the tools.<p>See <a href="wal.html">the journal of changes</a>.`,
		"wal":          `<title>Write-Ahead Log</title><h2 id="why">Why</h2><p>The write ahead log is flushed before a commit.<li>red</li><li>fox</li>`,
		"logs":         `<title>Logging</title><p>Write your logs ahead of time. A red fox was installed. <code>rebase -i</code>, or <code>--force-with-lease</code>.`,
		"docs/api":     `<title>API</title><dl><dt id="f">Writer.flushAll()<dd>Calls getElementById with GIT_SSH_COMMAND since 2.4.1 and std::map.</dl>`,
		"docs/parts":   `<title>Parts</title><p>Get the element by id, over the git ssh command.`,
		"docs-old/cpp": `<title>C++ notes</title><p>C++ and libstdc++.`,
		"sharp":        `<title>Sharp</title><p>C# only, père Größe ｓｙｓｔｅｍｄ Daten&shy;bank.`,
		"c":            `<title>Plain</title><p>C only, with ->> and || and ~~, #todo, email, G, X, a|b and _ and ~en~instal in it.`,
		"train":        `<title>新幹線</title><p>東京から新幹線で行きます。新宿、幹線道路。`,
		"road":         `<title>道路</title><p>新、幹線の話です。`,
		"de":           `<html lang="de"><title>Häuser</title><p>Die Häuser und Gärten installieren.`,
		"fr":           `<html lang="fr"><title>Chevaux</title><p>Les chevaux sont installés.`,
	} {
		files[name+".html"] = body + `<footer>Copyright Acme Logging</footer>`
	}
	l := newLibrary(t).put("https://www.docs.test:8443/v2/", files).
		put("http://mirror.test/", map[string]string{"wal.html": files["wal.html"], "x y/é.md": "# Mirror\n\nA commit log."}).
		put("", map[string]string{"notes/docs/todo.txt": "Install a log.", "acme.txt": "Acme makes anvils."})
	job := l.job()
	job.Shards = 3
	_, err := c.Publish(t.Context(), job)
	must(t, err)
	local := search.New(disk.New(l.dir))
	t.Cleanup(func() { local.Close() })
	return l, local, c
}

// compare checks that the engines find the same pages and say the same about the query. If
// inFull, they must also agree on all that is shown of each page.
func compare(t *testing.T, local, cluster search.Engine, request search.Request, inFull bool) {
	t.Helper()
	request.Count = true
	var responses [2]*search.Response
	for i, engine := range []search.Engine{local, cluster} {
		r, err := engine.Search(t.Context(), request)
		if err != nil {
			t.Errorf("%.80q: %v", request.Query, err)
			return
		}
		for n, result := range r.Results {
			if r.Results[n].Score = 0; !inFull {
				r.Results[n] = search.Result{Title: result.Title}
			}
		}
		slices.SortFunc(r.Results, func(a, b search.Result) int { return strings.Compare(a.Title, b.Title) })
		responses[i] = r
	}
	if !reflect.DeepEqual(responses[0], responses[1]) {
		t.Errorf("%.80q:\nlocal   %+v\ncluster %+v", request.Query, responses[0], responses[1])
	}
}

func TestClusterAnswersAsTheLocalIndexDoes(t *testing.T) {
	l, local, c := manual(t)
	for _, text := range []string{
		"", "?!", "install", "installation", "write ahead log", `"write ahead log"`, `"ahead write"`, `"red fox"`, "red fox", `"installed"`,
		"journal", `"journal of changes"`, "acme", "copyright", "the", "how do I install", "the xyzzyq", "fox xyzzyq", `fox "xyzzyq"`,
		"instlal", "nistall", "isntaller", "comit lgo", "enc", "inst*", "en*", "de*", "installati*", "xyz*", "git_s*", "title:inst*",
		"log NOT fox", "NOT acme", "NOT journal", `NOT "red fox"`, `NOT "copyright acme"`, "NOT inst*", "NOT title:logs", "NOT xyzzyq", "NOT -i",
		"title:log", `title:"log ahead"`, "title:fox", "title:flush", "title:logs", "title:tools", "title:c++",
		"GIT_SSH_COMMAND", "ssh_command", "Writer.flushAll()", "flush", "element", "ElementById", "IdByWriter", "2.4.1", "std::map", "a|b", "~en~instal",
		"C++", "C#", "C", "libstdc++", "rebase -i", "--force-with-lease", "pere", "GRÖSSE", "systemd", "datenbank", "haus", "cheval",
		"新幹線", "幹線", `"新、幹線"`, "東京新幹線道路", "東京から行きます",
		"site:docs.test", "site:www.docs.test:8443/v2/docs", "site:docs.test:80", "site:ocs.test", "site:/v2/docs/", "site:/v2/docs-", "site:/v2/doc",
		"site:docs", "site:notes/docs/todo", `site:"mirror.test/x y/É"`, "log site:mirror.test site:notes", "log NOT site:test", "site:/",
		"site:docs/api.html", "site:v2", `site:a"b`, "site:(", "type:md", "log type:text type:markdown", "log NOT type:html", "type:pdf",
		"Häuzer", "gartn", "->>", "||", "~~", "#todo", "e-mail", "G", "Sinstal", "X",
	} {
		compare(t, local, search.New(c), search.Request{Query: text, Top: 50}, true)
	}

	compare(t, local, search.New(c), search.Request{Query: "red installing*", Top: 50, Typing: true}, true)
	compare(t, local, search.New(c), search.Request{Query: "anvls comit", Top: 50, Source: l.folders["http://mirror.test/"]}, true)

	t.Run("order and scores", func(t *testing.T) {
		for _, text := range []string{"installation", "write ahead log", "red fox", "acme", "fox commit", "GIT_SSH_COMMAND", "log*", "幹線", `title:"ahead log"`, "title:新幹線",
			"how do I install the logs", `"red fox" log`, "flush element", "häuser", "--force-with-lease"} {
			var orders [2][]string
			for i, engine := range []search.Engine{local, search.New(c)} {
				response, err := engine.Search(t.Context(), search.Request{Query: text, Top: 20})
				must(t, err)
				for _, result := range response.Results {
					orders[i] = append(orders[i], fmt.Sprint(result.Title, " ", result.Score))
				}
			}
			if len(orders[0]) == 0 || !slices.Equal(orders[0], orders[1]) {
				t.Errorf("%s: local %q, cluster %q", text, orders[0], orders[1])
			}
		}
	})

	t.Run("random queries", func(t *testing.T) {
		random := rand.New(rand.NewPCG(3, 4))
		words := strings.Fields(`install logs write ahead red fox the acme flushAll ssh_command C++ 新幹線 häuser xyzzyq comit -i dry-run "red fox" "log" site:docs.test site:docs`)
		for range 60 {
			var text string
			for range 1 + random.IntN(4) {
				text += []string{"", "", "", "NOT ", "title:"}[random.IntN(5)] + words[random.IntN(len(words))] + []string{" ", " ", " ", "* "}[random.IntN(4)]
			}
			compare(t, local, search.New(c), search.Request{Query: text, Top: 50}, false)
		}
	})

	t.Run("longest queries", func(t *testing.T) {
		for _, pattern := range []string{"installing%c%c ", `"installing%c%c" `, "title:installing%c%c ", "write_ahead_%c%c* ", "NOT oneTwoThreeFour%c%c* ", "site:%c%c.test/docs ", "write-ahead-%c%c "} {
			text := "install "
			for i := range query.MaxClauses {
				text += fmt.Sprintf(pattern, 'a'+i/26, 'a'+i%26)
			}
			compare(t, local, search.New(c), search.Request{Query: text, Top: 50}, false)
		}
		for _, text := range []string{`"` + strings.Repeat("a ", 2000) + `"`, strings.Repeat("新幹線", 450), strings.Repeat("aB", 64), strings.Repeat("x", 4096), "site:" + strings.Repeat("x", 4000)} {
			compare(t, local, search.New(c), search.Request{Query: text, Top: 50}, false)
		}
		// Only words that pages have take much of the cluster's limit.
		text := "NOT fox"
		for i := range 320 {
			text += fmt.Sprintf(" NOT z%d*", i)
		}
		for _, word := range strings.Fields("installation getelementbyid copyright logging journal changes command flushed chevaux") {
			for end := range len(word) - 1 {
				text += " " + word[:end+2] + "*"
			}
		}
		r, err := search.New(c).Search(t.Context(), search.Request{Query: text, Top: 50})
		must(t, err)
		if !slices.Contains(r.Notes, "The cluster could take only the first 32 words.") || len(r.Results) == 0 ||
			slices.ContainsFunc(r.Results, func(r search.Result) bool { return r.Title == "Logging" }) {
			t.Errorf("a query over the cluster's limit gives the notes %q and %d results", r.Notes, len(r.Results))
		}
		if _, err := search.New(c).Search(t.Context(), search.Request{Query: strings.Repeat("x", 4097)}); !errors.Is(err, query.ErrTooLong) {
			t.Errorf("too long a query gives %v", err)
		}
	})

	t.Run("paging and sources", func(t *testing.T) {
		for offset := range 16 {
			compare(t, local, search.New(c), search.Request{Query: "NOT xyzzyq", Top: 2, Offset: offset}, true)
		}
		compare(t, local, search.New(c), search.Request{Query: "commit", Top: 1 << 40, Source: l.folders["http://mirror.test/"]}, true)
		want, err := local.Sources(t.Context())
		must(t, err)
		if got, err := c.Sources(t.Context()); !reflect.DeepEqual(got, want) {
			t.Errorf("sources: got %v, %v, want %v", got, err, want)
		}
	})

	t.Run("stored page", func(t *testing.T) {
		const url = "https://www.docs.test:8443/v2/install.html"
		want, err := local.Page(t.Context(), search.PageRequest{URL: url, Query: "installed"})
		must(t, err)
		if got, err := search.New(c).Page(t.Context(), search.PageRequest{URL: url, Query: "installed"}); !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, %v, want %+v", got, err, want)
		}
		if _, err := search.New(c).Page(t.Context(), search.PageRequest{URL: url + "x", Query: ""}); !errors.Is(err, search.ErrNoPage) {
			t.Errorf("an unknown page gives %v", err)
		}
	})
}

func TestClusterPagesPastOneRequest(t *testing.T) {
	c, files := realCluster(t), map[string]string{}
	for i := range mostHits + 10 {
		files[fmt.Sprintf("%04d.txt", i)] = fmt.Sprintf("fruit %d", i)
	}
	newLibrary(t).put(orchard, files).publish(c)
	response, err := search.New(c).Search(t.Context(), search.Request{Query: "fruit", Offset: mostHits + 8, Top: 5, Count: true})
	must(t, err)
	if r := response.Results; len(r) != 2 || r[0].URL != orchard+"1008.txt" || response.More || response.Count != search.MaxCount || !response.CountCut {
		t.Errorf("got %+v", response)
	}
}

func TestClusterLinksLeadWhereTheLocalOnesDo(t *testing.T) {
	c := realCluster(t)
	hub := "# Hub\n\n[[Compost]] [[garden/Compost#Heat]] [[Nowhere]] [odd](caf%C3%A9%20au%20lait) [bytes](%FF.md) [up](garden/)\n\n"
	for i := range 15_000 { // each has several addresses to try, and the server's usual limit is 65,536
		hub += fmt.Sprintf("[dead](dead%d) ", i)
	}
	l := newLibrary(t).put(orchard, map[string]string{
		"hub.md": hub + "[last](bare.html)", "Compost.md": "Rot.", "garden/Compost.md": "# Heat\n\nTurn it.", "garden/README.md": "Beds.",
		"café au lait.md": "☕", "bare.html": "<title>Only a title</title>",
	})
	l.publish(c)
	local, request := search.New(disk.New(l.dir)), search.PageRequest{URL: orchard + "hub.md"}
	defer local.Close()
	want, err := local.Page(t.Context(), request)
	must(t, err)
	got, err := search.New(c).Page(t.Context(), request)
	must(t, err)
	if target := got.Targets[search.Href{Style: doc.NameLink, Text: "garden/Compost#Heat"}]; target.URL != orchard+"garden/Compost.md" {
		t.Errorf("a link by name leads to %+v", target)
	}
	if !reflect.DeepEqual(got, want) {
		t.Error("the stored copy is not the local one")
	}
	for _, text := range []string{"☕", "title", "cafe"} {
		compare(t, local, search.New(c), search.Request{Query: text, Top: 10}, true)
	}
}

func TestClusterDamagedPageIsAnError(t *testing.T) {
	c := realCluster(t)
	newLibrary(t).put(orchard, fruit("apple")).publish(c)
	damaged := connect(t, gateway(t, c, func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		reply := httptest.NewRecorder()
		server.ServeHTTP(reply, r)
		fmt.Fprint(w, regexp.MustCompile(`"92RvY[^"]*"`).ReplaceAllString(reply.Body.String(), `"f39/"`))
	}), os.Getenv)
	_, err := search.New(damaged).Search(t.Context(), search.Request{Query: "fruit", Top: 1})
	wantError(t, err, "damaged; publish it again")
}
