package vocab

import "testing"

func TestHeadersMeanWhatTheySay(t *testing.T) {
	for header, want := range map[string]Meaning{
		"REG. NO.": Number, "regNo": Number, "Candidate's Roll No": Number, "رَقْم الجلوس": Number, "N° de table": Number,
		"Name of the Student": Name, "NOM_AR": Name, "Village Name": Unknown, "Name of Father": Private,
		"Name of School": School, "code école": SchoolCode, "School Phone": Private,
		"English Total": Subject, "Mother Tongue": Subject, "English (Max 80)": Subject, "Max English": Maximum,
		"Sinh": Subject, "Năm sinh": Private, "Result (Pass/Fail)": Result, "Result Date": Bookkeeping, "Data Structures": Subject,
	} {
		if got, _ := OfHeader(header); got != want {
			t.Errorf("%q means %q, want %q", header, got, want)
		}
	}
}

func TestAPhraseHasOneMeaning(t *testing.T) {
	if _, err := parse([]byte("[name]\nen = 'Nom'\n[school]\nfr = 'nom'")); err == nil {
		t.Error("a phrase with two meanings was accepted")
	}
}
