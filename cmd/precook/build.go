package main

type buildCommands struct{}
