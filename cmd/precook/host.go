package main

type hostCommands struct{}
