package publish

import (
	"context"
	"sync/atomic"

	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/smithy-go/auth"
	endpoints "github.com/aws/smithy-go/endpoints"
)

// A rememberedEndpoint works out where one bucket's objects are only once. The
// SDK does it twice a request, compiling patterns each time, which was a third
// of an upload's CPU time.
type rememberedEndpoint struct {
	rules s3.EndpointResolverV2
	known atomic.Pointer[endpoints.Endpoint]
}

func (r *rememberedEndpoint) ResolveEndpoint(ctx context.Context, params s3.EndpointParameters) (endpoints.Endpoint, error) {
	if params.Key == nil {
		return r.rules.ResolveEndpoint(ctx, params)
	}
	known := r.known.Load()
	if known == nil {
		resolved, err := r.rules.ResolveEndpoint(ctx, params)
		if err != nil {
			return resolved, err
		}
		known = &resolved
		r.known.Store(known)
	}
	return copyEndpoint(known), nil
}

// copyEndpoint goes deep, because each request changes the signing options.
func copyEndpoint(e *endpoints.Endpoint) endpoints.Endpoint {
	copied := endpoints.Endpoint{URI: e.URI, Headers: e.Headers}
	copied.Properties.SetAll(&e.Properties)
	if shared, ok := auth.GetAuthOptions(&copied.Properties); ok {
		options := make([]*auth.Option, len(shared))
		for i, option := range shared {
			options[i] = &auth.Option{SchemeID: option.SchemeID}
			options[i].IdentityProperties.SetAll(&option.IdentityProperties)
			options[i].SignerProperties.SetAll(&option.SignerProperties)
		}
		auth.SetAuthOptions(&copied.Properties, options)
	}
	return copied
}
