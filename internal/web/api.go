package web

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"html"
	"net/http"

	"websearch/internal/search"
)

// The limits of the top and offset parameters.
const (
	maxTop    = 1000
	maxOffset = 5000
)

func (h *handler) apiSearch(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	var body any
	body, err := h.apiResponse(r)
	if err != nil {
		refusal := h.explain(err)
		if refusal.status == http.StatusUnauthorized {
			w.Header().Set("WWW-Authenticate", "Bearer")
		}
		w.WriteHeader(refusal.status)
		body = map[string]string{"error": refusal.message}
	}
	_ = json.NewEncoder(w).Encode(body) // the client has gone
}

func (h *handler) apiResponse(r *http.Request) (response *search.Response, err error) {
	params, err := parameters(r)
	switch {
	case !h.isSignedIn(r) && !h.isTokenParameter(params):
		return nil, &refusal{http.StatusUnauthorized, "Send the token in the header `Authorization: Bearer TOKEN`."}
	case err != nil:
		return nil, err
	case !params.Has("q"):
		return nil, &refusal{http.StatusBadRequest, "Give the query in the q parameter."}
	}
	request := search.Request{Query: params.Get("q")}
	if request.Top, err = number(params, "top", pageSize, 1, maxTop); err != nil {
		return nil, err
	}
	if request.Offset, err = number(params, "offset", 0, 0, maxOffset); err != nil {
		return nil, err
	}
	err = h.inTurn(r.Context(), func(ctx context.Context) error {
		if name := params.Get("source"); name != "" {
			sources, err := h.sources(ctx)
			if err != nil {
				return err
			}
			chosen, err := h.findSource(sources, name)
			if err != nil {
				return err
			}
			request.Source = chosen.Location
		}
		response, err = h.engine.Search(ctx, request)
		return err
	})
	return response, err
}

const descriptionFormat = `<?xml version="1.0" encoding="UTF-8"?>
<OpenSearchDescription xmlns="http://a9.com/-/spec/opensearch/1.1/">
  <ShortName>webSearch</ShortName>
  <Description>Search your own index</Description>
  <InputEncoding>UTF-8</InputEncoding>
  <Image width="16" height="16" type="image/svg+xml">%[1]s/static/icon.svg</Image>
  <Url type="text/html" method="get" template="%[1]s/?q={searchTerms}"/>
  <Url type="application/json" method="get" template="%[1]s/api/search?q={searchTerms}"/>
  <Url type="application/opensearchdescription+xml" rel="self" template="%[1]s/opensearch.xml"/>
</OpenSearchDescription>
`

// description lets a browser add the server as a search engine. It has no token in it: searches
// from the address bar carry the cookie.
func (h *handler) description(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "application/opensearchdescription+xml")
	fmt.Fprintf(w, descriptionFormat, html.EscapeString(cmp.Or(h.Origin, "http://"+r.Host)))
}
