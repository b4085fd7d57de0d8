package main

type hostCommands struct {
	Hostconf hostconfCommand `cmd:"" help:"Print a complete configuration for nginx, Caddy or Apache."`
}
