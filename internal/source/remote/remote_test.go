package remote

import (
	"testing"
	"time"
)

func TestPaceFollowsTheServer(t *testing.T) {
	p := newPace(4)
	reply := func(times int, latency time.Duration, want int) {
		t.Helper()
		for range times {
			p.narrowed = time.Time{} // as if each request began after the last change
			p.answered(latency)
		}
		if p.limit != want {
			t.Fatalf("%d connections after %d replies of %v, want %d", p.limit, times, latency, want)
		}
	}
	reply(20, 10*time.Millisecond, 4)
	reply(1, 5*time.Second, 4) // one heavy page
	reply(1, 10*time.Millisecond, 4)
	reply(4, time.Second, 2)
	reply(4, time.Second, 1)
	reply(100, time.Second, 4) // just as slow with one connection
}

func TestHeaderGoesToItsOriginAndItsSecureTwin(t *testing.T) {
	for origin, want := range map[string]bool{"http://a.test": true, "https://a.test": true,
		"https://www.a.test": false, "http://a.test:81": false, "https://a.test:8443": false} {
		if (&Host{Trusted: "http://a.test"}).Trusts(origin) != want {
			t.Errorf("Trusts(%s) = %v", origin, !want)
		}
	}
	if (&Host{Trusted: "https://a.test"}).Trusts("http://a.test") {
		t.Error("a header for https goes out over http")
	}
}
