package survey

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/netip"
)

// DialLoopback refuses every address but a loopback IP. It resolves no names.
func DialLoopback(ctx context.Context, network, address string) (net.Conn, error) {
	if parsed, err := netip.ParseAddrPort(address); err != nil || !parsed.Addr().IsLoopback() {
		return nil, fmt.Errorf("%s is not a loopback address", address)
	}
	return new(net.Dialer).DialContext(ctx, network, address)
}

// LoopbackClient is the HTTP client for everything that takes one.
func LoopbackClient() *http.Client {
	return &http.Client{Transport: &http.Transport{DialContext: DialLoopback}}
}
