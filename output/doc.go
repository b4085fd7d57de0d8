// Package output is the site format: keys, shards and the manifest, in a
// folder or a zip. docs/site-format.md describes the bytes.
//
// To read a site, start with [Open]. To write one, which package generator
// does, start with [Claim].
package output
