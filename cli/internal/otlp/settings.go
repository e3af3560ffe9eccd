package otlp

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"
)

const (
	prefix          = "OTEL_EXPORTER_OTLP_"
	defaultEndpoint = "http://localhost:4318"
	defaultTimeout  = 10 * time.Second
)

func variable(name string) string { return strings.TrimSpace(os.Getenv(name)) }

// setting returns the variable for traces, or else the one for all signals.
func setting(key string) (name, value string) {
	if name = prefix + "TRACES_" + key; variable(name) == "" {
		name = prefix + key
	}
	return name, variable(name)
}

// wanted reports whether the environment asks for traces.
func wanted() (bool, error) {
	if strings.EqualFold(variable("OTEL_SDK_DISABLED"), "true") {
		return false, nil
	}
	exporters := strings.ToLower(variable("OTEL_TRACES_EXPORTER"))
	if exporters == "" {
		_, endpoint := setting("ENDPOINT")
		return endpoint != "", nil
	}
	for exporter := range strings.SplitSeq(exporters, ",") {
		if strings.TrimSpace(exporter) == "otlp" {
			return true, nil
		}
	}
	if exporters == "none" {
		return false, nil
	}
	return false, fmt.Errorf("OTEL_TRACES_EXPORTER is %q, and sandboa has only otlp and none", exporters)
}

// newClient reads the exporter's variables. Its errors quote no address and no header, which may hold keys.
func newClient() (c *client, err error) {
	if name, protocol := setting("PROTOCOL"); protocol != "" && !strings.EqualFold(protocol, "http/protobuf") {
		return nil, fmt.Errorf("%s is %q, and sandboa speaks only http/protobuf; set that, and give the collector's HTTP port, usually 4318", name, protocol)
	}
	c = &client{timeout: defaultTimeout}
	if c.url, err = endpoint(); err != nil {
		return nil, err
	}
	if c.header, err = headers(); err != nil {
		return nil, err
	}
	if name, text := setting("TIMEOUT"); text != "" {
		milliseconds, err := strconv.ParseUint(text, 10, 31)
		if err != nil {
			return nil, fmt.Errorf("%s is %q; give a number of milliseconds", name, text)
		}
		c.timeout = time.Duration(milliseconds) * time.Millisecond
	}
	switch name, compression := setting("COMPRESSION"); strings.ToLower(compression) {
	case "", "none":
	case "gzip":
		c.header.Set("Content-Encoding", "gzip")
	default:
		return nil, fmt.Errorf("%s is %q; give gzip or none", name, compression)
	}
	security, err := tlsConfig()
	if err != nil {
		return nil, err
	}
	c.http = &http.Client{
		Transport: &http.Transport{Proxy: http.ProxyFromEnvironment, TLSClientConfig: security, ForceAttemptHTTP2: true, IdleConnTimeout: time.Minute},
		// The headers hold keys, which are for this address only.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	return c, nil
}

func endpoint() (*url.URL, error) {
	name, text := setting("ENDPOINT")
	address, err := url.Parse(cmp.Or(text, defaultEndpoint))
	if err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
		return nil, fmt.Errorf("%s is not an http or https URL, such as %s", name, defaultEndpoint)
	}
	if name == prefix+"ENDPOINT" { // the one for traces is used as it is
		address = address.JoinPath("v1/traces")
	}
	return address, nil
}

func headers() (http.Header, error) {
	name, text := setting("HEADERS")
	header := http.Header{"User-Agent": {"sandboa"}}
	for pair := range strings.SplitSeq(text, ",") {
		if strings.TrimSpace(pair) == "" {
			continue
		}
		key, encoded, paired := strings.Cut(pair, "=")
		key = strings.TrimSpace(key)
		value, err := url.PathUnescape(strings.TrimSpace(encoded))
		if !paired || err != nil || !httpguts.ValidHeaderFieldName(key) || !httpguts.ValidHeaderFieldValue(value) {
			return nil, fmt.Errorf("%s is not a list such as key=value,other=value, with the values percent-encoded", name)
		}
		header.Set(key, value)
	}
	header.Set("Content-Type", "application/x-protobuf")
	return header, nil
}

func tlsConfig() (*tls.Config, error) {
	config := new(tls.Config)
	if name, path := setting("CERTIFICATE"); path != "" {
		text, err := os.ReadFile(path)
		config.RootCAs = x509.NewCertPool()
		if !config.RootCAs.AppendCertsFromPEM(text) {
			return nil, fmt.Errorf("%s: %w", name, cmp.Or(err, errors.New("the file has no PEM certificate")))
		}
	}
	if name, path := setting("CLIENT_CERTIFICATE"); path != "" {
		keyName, keyPath := setting("CLIENT_KEY")
		certificate, err := tls.LoadX509KeyPair(path, keyPath)
		if err != nil {
			return nil, fmt.Errorf("%s and %s: %w", name, keyName, err)
		}
		config.Certificates = []tls.Certificate{certificate}
	}
	return config, nil
}
