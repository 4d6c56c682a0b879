package web

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"html"
	"net/http"
	"net/url"

	"websearch/internal/search"
)

// The limits of the top and offset parameters.
const (
	maxTop    = 1000
	maxOffset = 5000
)

const jsonType = "application/json"

// An endpoint answers a call of the API that has been let in and given its turn.
type endpoint func(context.Context, url.Values) (contentType string, body []byte, err error)

// api turns an endpoint into a handler.
func (h *handler) api(answer endpoint) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if h.Public {
			allowOtherSites(w, r)
		}
		var contentType string
		var body []byte
		params, err := parameters(r)
		if !h.isSignedIn(r) && !h.isTokenParameter(params) {
			w.Header().Set("WWW-Authenticate", "Bearer")
			err = &refusal{http.StatusUnauthorized, "The token is missing or wrong.", "Send it in the header `Authorization: Bearer TOKEN`."}
		} else if err == nil {
			err = h.inTurn(r.Context(), func(ctx context.Context) (err error) {
				contentType, body, err = answer(ctx, params)
				return err
			})
		}
		if err != nil {
			h.refuse(w, err)
			return
		}
		w.Header().Set("Content-Type", contentType)
		_, _ = w.Write(body) // the client has gone
	}
}

// refuse answers a call of the API with an error.
func (h *handler) refuse(w http.ResponseWriter, err error) {
	problem := h.explain(err)
	w.Header().Set("Content-Type", jsonType)
	w.WriteHeader(problem.status)
	_ = json.NewEncoder(w).Encode(map[string]string{"error": problem.Error()}) // the client has gone
}

func (h *handler) apiSearch(ctx context.Context, params url.Values) (contentType string, body []byte, err error) {
	if !params.Has("q") {
		return "", nil, &refusal{http.StatusBadRequest, "There is no query.", "Give it in the q parameter."}
	}
	request := search.Request{Query: params.Get("q"), Count: true}
	if request.Top, err = number(params, "top", pageSize, 1, maxTop); err != nil {
		return "", nil, err
	}
	if request.Offset, err = number(params, "offset", 0, 0, maxOffset); err != nil {
		return "", nil, err
	}
	var sources sourceList
	if h.Public || params.Get("source") != "" { // a cluster is not asked for them without need
		if sources, err = h.sources(ctx); err != nil {
			return "", nil, err
		}
	}
	chosen, err := sources.named(params.Get("source"))
	if err != nil {
		return "", nil, err
	}
	request.Source = chosen.Location
	response, err := h.engine.Search(ctx, request)
	if err != nil {
		return "", nil, err
	}
	if h.Public {
		response.Notes = sources.withoutSecrets(response.Notes)
		for i, result := range response.Results {
			response.Results[i].Source = sources.at(result.Source).label()
		}
	}
	body, err = json.Marshal(response)
	return jsonType, append(body, '\n'), err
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
	fmt.Fprintf(w, descriptionFormat, html.EscapeString(cmp.Or(h.Origin, "http://"+r.Host)+h.Path))
}
