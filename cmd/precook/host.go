package main

type hostCommands struct {
	Hostconf hostconfCommand `cmd:"" help:"Print a complete configuration for nginx, Caddy or Apache."`
	Publish  publishCommand  `cmd:"" help:"Upload what changed to an S3 bucket, or load the results into Redis."`
	Verify   verifyCommand   `cmd:"" help:"Check a site, or that a live host serves exactly this site."`
}
