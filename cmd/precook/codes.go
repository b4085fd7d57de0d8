package main

type accessCommands struct{}
