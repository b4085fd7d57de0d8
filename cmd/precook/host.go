package main

type hostCommands struct {
	Hostconf hostconfCommand `cmd:"" help:"Print a complete configuration for nginx, Caddy or Apache."`
	Verify   verifyCommand   `cmd:"" help:"Check a site, or that a live host serves exactly this site."`
}
