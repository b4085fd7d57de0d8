package loopback

import (
	"crypto/rand"
	"encoding/hex"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// GarageRegion is the region of every Garage started here.
const GarageRegion = "garage"

const garageConfig = `metadata_dir = %q
data_dir = %q
replication_factor = 1
rpc_bind_addr = %[3]q
rpc_public_addr = %[3]q
rpc_secret = %q

[s3_api]
s3_region = %q
api_bind_addr = %q

[s3_web]
bind_addr = %q
root_domain = ".web.localhost"
`

// A Garage is an S3 server of one node, with one key.
type Garage struct {
	*Server
	// Endpoint and Website are URLs. The website shows the bucket that has the
	// alias localhost.
	Endpoint, Website string
	KeyID, Secret     string
	dir               string
}

// StartGarage starts the garage on the PATH, with its files in dir.
func StartGarage(dir string) (*Garage, error) {
	api, web := FreeAddress(), FreeAddress()
	g := &Garage{Endpoint: "http://" + api, Website: "http://" + strings.Replace(web, "127.0.0.1", "localhost", 1), KeyID: "GK" + randomHex(12), Secret: randomHex(32), dir: dir}
	config := fmt.Sprintf(garageConfig, filepath.Join(dir, "meta"), filepath.Join(dir, "data"), FreeAddress(), randomHex(32), GarageRegion, api, web)
	err := os.WriteFile(filepath.Join(dir, "garage.toml"), []byte(config), 0o600)
	if err != nil {
		return nil, err
	}
	if g.Server, err = Start(g.command("server"), api, filepath.Join(dir, "garage.log")); err != nil {
		return nil, err
	}
	if err := g.setUp(); err != nil {
		g.Kill()
		return nil, err
	}
	return g, nil
}

func (g *Garage) setUp() error {
	id, err := g.command("node", "id", "--quiet").Output()
	if err != nil {
		return fmt.Errorf("garage node id: %w", err)
	}
	node, _, _ := strings.Cut(string(id), "@")
	return g.Run("layout assign --zone here --capacity 10G "+node, "layout apply --version 1", "key import --yes "+g.KeyID+" "+g.Secret)
}

// AddBucket makes a private bucket that the key may use.
func (g *Garage) AddBucket(name string) error {
	return g.Run("bucket create "+name, "bucket allow --read --write --owner --key "+g.KeyID+" "+name)
}

// Run runs garage's own commands, each given as words parted by spaces.
func (g *Garage) Run(commands ...string) error {
	for _, words := range commands {
		if printed, err := g.command(strings.Fields(words)...).CombinedOutput(); err != nil {
			return fmt.Errorf("garage %s: %w\n%s", words, err, printed)
		}
	}
	return nil
}

// Env returns the variables with which an S3 client uses the key, and nothing
// of the machine's own.
func (g *Garage) Env() []string {
	return []string{
		"AWS_ACCESS_KEY_ID=" + g.KeyID,
		"AWS_SECRET_ACCESS_KEY=" + g.Secret,
		"AWS_REGION=" + GarageRegion,
		"AWS_EC2_METADATA_DISABLED=true",
		"AWS_SESSION_TOKEN=",
		"AWS_PROFILE=",
		"AWS_CONFIG_FILE=" + os.DevNull,
		"AWS_SHARED_CREDENTIALS_FILE=" + os.DevNull,
	}
}

func (g *Garage) command(args ...string) *exec.Cmd {
	command := exec.Command("garage", append([]string{"--config", filepath.Join(g.dir, "garage.toml")}, args...)...)
	command.Env = append(os.Environ(), "RUST_LOG=warn")
	return command
}

func randomHex(bytes int) string {
	random := make([]byte, bytes)
	rand.Read(random)
	return hex.EncodeToString(random)
}
