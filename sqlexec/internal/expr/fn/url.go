package fn

import (
	"net/url"
	"strconv"
	"strings"
)

var urls = []overload{
	urlPart("protocol", "A part of a URL; NULL if the URL is not valid.", func(u *url.URL) string { return u.Scheme }),
	urlPart("host", "", func(u *url.URL) string { return strings.TrimSuffix(u.Host, ":"+u.Port()) }),
	urlPart("path", "", func(u *url.URL) string { return u.Path }),
	urlPart("query", "", decodedQuery),
	urlPart("fragment", "", func(u *url.URL) string { return u.Fragment }),
	{sig: "url_extract_port(varchar) -> bigint", row: withURL(urlPort), traits: total},
	{sig: "url_extract_parameter(varchar(n), varchar) -> varchar(n)", row: withURL(urlParameter), traits: total, doc: "The first value of a query parameter."},
	{sig: "url_encode(varchar) -> varchar", traits: total, doc: "As in an HTML form.",
		row: func(k *Kernel) error { return k.putText(formSpelling.Replace(url.QueryEscape(k.text(0)))) }},
	{sig: "url_decode(varchar(n)) -> varchar(n)", row: urlDecode},
}

// formSpelling mends the two characters on which Go and HTML forms differ.
var formSpelling = strings.NewReplacer("~", "%7E", "%2A", "*")

func withURL(body func(*Kernel, *url.URL) error) func(*Kernel) error {
	return func(k *Kernel) error {
		u, err := url.Parse(k.text(0))
		if err != nil || strings.ContainsAny(k.text(0), " \"<>\\^`{|}") {
			return k.putNull()
		}
		if _, err := url.PathUnescape(u.RawQuery); err != nil {
			return k.putNull()
		}
		u.Scheme = k.text(0)[:len(u.Scheme)] // in its own case
		return body(k, u)
	}
}

func urlPart(name, doc string, part func(*url.URL) string) overload {
	return overload{sig: "url_extract_" + name + "(varchar(n)) -> varchar(n)", doc: doc, traits: total,
		row: withURL(func(k *Kernel, u *url.URL) error { return k.putValid(part(u)) })}
}

func decodedQuery(u *url.URL) string {
	query, _ := url.PathUnescape(u.RawQuery) // withURL has checked it
	return query
}

func urlPort(k *Kernel, u *url.URL) error {
	port, err := strconv.ParseInt(u.Port(), 10, 32)
	if err != nil {
		return k.putNull()
	}
	return k.putInt(port)
}

func urlParameter(k *Kernel, u *url.URL) error {
	for pair := range strings.SplitSeq(u.RawQuery, "&") {
		if name, escaped, _ := strings.Cut(pair, "="); name == k.text(1) {
			value, err := url.QueryUnescape(escaped)
			if err != nil {
				break
			}
			return k.putValid(value)
		}
	}
	return k.putNull()
}

func urlDecode(k *Kernel) error {
	text, err := url.QueryUnescape(k.text(0))
	if err != nil {
		return k.fail("%v", err)
	}
	return k.putValid(text)
}
