package internet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"net/url"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/charset"
)

// CheckURL returns the reason why an address cannot be fetched, as far as that shows without resolving it.
func CheckURL(address string) error {
	parsed, err := url.Parse(address)
	switch {
	case err != nil || parsed.Hostname() == "" || parsed.Scheme != "http" && parsed.Scheme != "https":
		return errors.New("the address must start with http:// or https://")
	case strings.ContainsFunc(parsed.Host, func(char rune) bool { return char > unicode.MaxASCII }):
		// Such a name has several spellings, and a rule would know only one.
		return errors.New("the host must be written in ASCII, with xn-- for other letters")
	case parsed.User != nil:
		return errors.New("the address must not hold a user name or a password")
	}
	return nil
}

// Fetch returns a page as text. checkRedirect is asked before each redirect is followed.
func (c *Client) Fetch(ctx context.Context, address string, checkRedirect func(address string) error) (string, error) {
	const maxRedirects = 5
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return "", err
	}
	response, err := c.do(request, func(next *http.Request, via []*http.Request) error {
		if len(via) > maxRedirects {
			return errors.New("it redirects too often")
		}
		if err := CheckURL(next.URL.String()); err != nil {
			return err
		}
		return checkRedirect(next.URL.String())
	})
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return "", fmt.Errorf("%s answered HTTP %d", response.Request.URL.Host, response.StatusCode)
	}
	return textOf(response)
}

func textOf(response *http.Response) (string, error) {
	contentType := response.Header.Get("Content-Type")
	mediaType, _, _ := mime.ParseMediaType(contentType) // with none, the body is taken for plain text
	body, err := charset.NewReader(io.LimitReader(response.Body, maxBodyBytes), contentType)
	if errors.Is(err, io.EOF) {
		return "", nil
	}
	if err != nil {
		return "", err
	}
	if strings.Contains(mediaType, "html") {
		document, err := html.Parse(body)
		if err != nil {
			return "", err
		}
		return pageText(document, response.Request.URL), nil
	}
	data, err := io.ReadAll(body)
	if strings.ContainsRune(string(data), 0) {
		return "", fmt.Errorf("it is %s, and not text", cmp.Or(mediaType, "binary"))
	}
	return string(data), err
}
