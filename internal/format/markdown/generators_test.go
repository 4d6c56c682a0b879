package markdown

import (
	"slices"
	"testing"
)

func TestWhatSiteGeneratorsAddIsNotShownAsText(t *testing.T) {
	checkOutlines(t, map[string]string{
		`See {{< figure src="/a.png" caption="A heron" >}} now`:         "See A heron now",
		"{{% notice tip %}}\nInside\n{{% /notice %}}":                   "Inside",
		"{{< highlight go >}}\na*b*c\n\nd\n{{< /highlight >}}\ne":       "code:a*b*c\n\nd|e",
		"{% highlight ruby %}\n_a_\n{% endhighlight %}":                 "code:_a_",
		`[a]({{< ref "a.md" >}}#x) [b]({{ site.baseurl }}/b/)`:          "<a a.md#x>a</a> <a /b/>b</a>",
		"[c]({% post_url 2020-c %}) [d]({% link docs/d.md %})":          "<a 2020-c.md>c</a> <a /docs/d.md>d</a>",
		`{{jsxref("Array")}} and {{domxref("Element/click", "click")}}`: "Array and click",
		"Careful\n{: .notice #top}\n\n[Go](a.md){ .button }":            "Careful|<a a.md>Go</a>",
		"Write {% block %}, {{ name }}, f(x){ go } or {:ok, 1}":         "Write {% block %}, {{ name }}, f(x){ go } or {:ok, 1}",
		"=== \"Linux\"\n\n    Use *apt*.":                               "aside(caption:Linux|Use <i>apt</i>.)",
		"<div class=\"grid\" markdown>\n- **Card**\n</div>":             "ul(li(<b>Card</b>))",
		"- `f`\n  - : A function.":                                      "ul(li(<code>f</code>|ul(li(A function.))))",
		"import A from './a';\n\n<A b=\"c\">\n\n    **Prose**\n\n</A>":  "<b>Prose</b>",
		"import beans from Peru\n\n    code":                            "import beans from Peru|code:code",
	})
}

func TestPropertiesGiveAuthorsAndLinks(t *testing.T) {
	d := mustRead(t, "---\nauthor: \"[[Ann Lee]]\"\nrelated:\n- \"[[Compost|the heap]]\"\nlayout: post\n---\n# Soil", false)
	var links []string
	for _, link := range d.Links {
		links = append(links, link.Href+"="+link.Text)
	}
	if d.Title != "Soil" || !slices.Equal(d.Keywords, []string{"Ann Lee"}) || !slices.Equal(links, []string{"Ann Lee=Ann Lee", "Compost=the heap"}) {
		t.Errorf("got %+v", d)
	}
}
