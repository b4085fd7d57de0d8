package main

type compareCommands struct{}
