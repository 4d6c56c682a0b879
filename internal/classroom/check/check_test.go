package check

import (
	"bytes"
	"fmt"
	"io"
	"net"
	"strings"
	"testing"
	"testing/fstest"

	"websearch/internal/classroom/classic"
)

func FuzzAnyWrongOutputGetsAShortPrintableReport(f *testing.F) {
	suite, err := Load("", nil)
	if err != nil {
		f.Fatal(err)
	}
	c := &suite.Cases[1]
	want, err := suite.expect(f.Context(), c, classic.Python2)
	if err != nil {
		f.Fatal(err)
	}
	for kept := range len(want.output) + 1 {
		f.Add(uint(kept), []byte("\x1b"+strings.Repeat("\tlong", 1000)))
	}
	f.Fuzz(func(t *testing.T, kept uint, rest []byte) {
		got := append(bytes.Clone(want.output[:kept%uint(len(want.output)+1)]), rest...)
		d := compare(want, got)
		if d == nil {
			return
		}
		if d.want == d.got || !bytes.Equal(got[:d.start], want.output[:d.start]) {
			t.Errorf("%+v is not the first difference", d)
		}
		report := (&failure{c, want, &outcome{output: got, errors: rest}}).result(true, "again").Report
		if len(report) > 16<<10 || strings.ContainsAny(report, "\x1b\r\x00") {
			t.Errorf("the report is %q", report)
		}
	})
}

func FuzzATeachersFileLoadsOrIsNamed(f *testing.F) {
	f.Add("301\nLocation: /")
	f.Add("5 1")
	f.Fuzz(func(t *testing.T, text string) {
		for _, name := range []string{"web/a.test/x.head", "cases/a/args", "cases/a/queries.txt"} {
			files := fstest.MapFS{"web/a.test/x": {}, "cases/a/urls.txt": {}, "cases/a/args": {Data: []byte("5 1")}}
			files[name] = &fstest.MapFile{Data: []byte(text)}
			if _, err := load(files, files, func(string) {}); err != nil && !strings.HasPrefix(err.Error(), name) {
				t.Errorf("%s: %v", name, err)
			}
		}
	})
}

func TestProxyServesOnlyTheWeb(t *testing.T) {
	web, err := loadWeb(fstest.MapFS{"web/a.test/100%": {Data: []byte("page")}, "answers": {Data: []byte("secret")}})
	if err != nil {
		t.Fatal(err)
	}
	proxy, err := startProxy(t.Context(), web)
	if err != nil {
		t.Fatal(err)
	}
	defer proxy.stop()
	for request, want := range map[string]string{
		"GET http://A.test:81/100%?q":             "page",
		"GET http://a.test/../../answers":         missingPage,
		"GET http://a.test/%2e%2e/%2e%2e/answers": missingPage,
		"GET http://../answers":                   "",
		"GET http://b.test/":                      "",
		"CONNECT a.test:443":                      "",
	} {
		conn, err := net.Dial("tcp", proxy.url.Host)
		if err != nil {
			t.Fatal(err)
		}
		fmt.Fprintf(conn, "%s HTTP/1.1\r\nHost: a.test\r\n\r\n", request)
		response, err := io.ReadAll(conn)
		conn.Close()
		if _, body, _ := strings.Cut(string(response), "\r\n\r\n"); err != nil || body != want {
			t.Errorf("%s: got %q, %v", request, response, err)
		}
	}
}
