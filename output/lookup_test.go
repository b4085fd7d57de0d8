package output

import (
	"encoding/json"
	"os"
	"testing"
)

// keyTable is testdata/keys.json, which the look-up page's script passes too.
// Its tokens were worked out with Python's hashlib.
type keyTable struct {
	Keys    []struct{ Number, Key string }
	Secrets []struct {
		Kind           SecretKind
		Secret, Normal string
	}
	Addresses []struct {
		Number, Secret, Address string
		Width                   int
		Kind                    SecretKind
		ExamID                  string `json:"exam_id"`
	}
}

func readKeyTable(t testing.TB) (table keyTable) {
	t.Helper()
	data, err := os.ReadFile("testdata/keys.json")
	if err == nil {
		err = json.Unmarshal(data, &table)
	}
	if err != nil || len(table.Keys) == 0 || len(table.Secrets) == 0 || len(table.Addresses) == 0 {
		t.Fatalf("the table of cases is incomplete: %v", err)
	}
	return table
}

func TestKeysMatchTheSharedTable(t *testing.T) {
	for _, c := range readKeyTable(t).Keys {
		if got := Key(c.Number); got != c.Key {
			t.Errorf("Key(%q) = %q, want %q", c.Number, got, c.Key)
		}
	}
}

func TestSecretsMatchTheSharedTable(t *testing.T) {
	for _, c := range readKeyTable(t).Secrets {
		if got := c.Kind.Normalize(c.Secret); got != c.Normal {
			t.Errorf("%s %q = %q, want %q", c.Kind, c.Secret, got, c.Normal)
		}
	}
}

func TestAddressesMatchTheSharedTable(t *testing.T) {
	for _, c := range readKeyTable(t).Addresses {
		m := Manifest{NumberWidth: c.Width}
		if c.Kind != "" {
			m.Protection = &Protection{Secret: c.Kind, ExamID: c.ExamID}
		}
		if got := m.Address(c.Number, c.Secret); got != c.Address {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestUnknownKindOfSecretOpensNothing(t *testing.T) {
	m := Manifest{Protection: &Protection{Secret: "thumbprint"}}
	if got := m.Address("100001", "1234"); got != "" {
		t.Errorf("got %q", got)
	}
}

func FuzzSecret(f *testing.F) {
	for _, c := range readKeyTable(f).Secrets {
		f.Add(c.Secret)
	}
	f.Fuzz(func(t *testing.T, typed string) {
		for _, kind := range []SecretKind{DateSecret, CodeSecret} {
			normal := kind.Normalize(typed)
			m := Manifest{Protection: &Protection{Secret: kind}}
			address := m.Address("1", typed)
			if address != m.Address("1", normal) || IsAddress(address) != (normal != "") {
				t.Errorf("%s %q is %q, with the address %q", kind, typed, normal, address)
			}
		}
	})
}

func BenchmarkProtectedAddress(b *testing.B) {
	for kind, secret := range map[SecretKind]string{DateSecret: "2008-03-14", CodeSecret: "7K3M01QZX9AB", TextSecret: "0042"} {
		b.Run(string(kind), func(b *testing.B) {
			m := Manifest{NumberWidth: 6, Protection: &Protection{Secret: kind, ExamID: "sslc-2026"}}
			b.ReportAllocs()
			for b.Loop() {
				m.Address("100001", secret)
			}
		})
	}
}
