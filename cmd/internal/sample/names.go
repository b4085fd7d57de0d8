package sample

import (
	"strconv"
	"strings"
)

var (
	givenNames = strings.Fields(`
		Aarav Abhinav Adithya Afsal Aisha Akhil Alan Aleena Amal Ameena Amrutha Anagha Ananya Anjali Ann Anoop
		Aparna Arjun Arun Ashwin Athira Basil Bilal Daniel Deepa Devika Diya Elsa Farhan Fathima Gauri Gokul
		Gopika Hana Hari Irfan Ishaan Jacob Jerin Joel Kavya Keerthana Kiran Lakshmi Leela Manu Maria Meera
		Midhun Nadia Nandana Naveen Neha Nikhil Nimisha Omar Parvathy Pranav Priya Rahul Reshma Riya Rohan
		Safiya Sana Sanjay Sara Shreya Sidharth Sneha Sruthi Tara Tessa Thomas Varun Vidya Vishnu Yusuf Zara`)
	familyNames = strings.Fields(`
		Abraham Ahmed Ali Antony Babu Balan Basheer Bhat Chacko Chandran Cherian D'Cruz Das Fernandez George
		Gopal Haneefa Hassan Iyer Jacob James Jose Joseph Kamath Kareem Krishnan Kumar Kurian Mathew Menon
		Mohan Nair Nambiar Narayanan Panicker Paul Philip Pillai Prasad Rahman Raj Rajan Rao Rasheed Salim
		Sasi Sebastian Shenoy Soman Suresh Unni Varghese Varma Vijayan Warrier Xavier`)
	initials = []string{"", "", "", "", "A ", "B ", "C ", "G ", "J ", "K ", "M ", "N ", "P ", "R ", "S ", "T ", "V ", "K P ", "M S ", "P V "}
	streams  = []string{"General", "General", "General", "General", "General", "Technical", "Technical", "Arts"}

	districts = []string{
		"Amber Coast", "Blue Hills", "Cardamom Valley", "East Backwaters", "Fort Meridian", "Greenridge", "Highrange",
		"Lakeshore", "Monsoon Bay", "North Plains", "Palm Harbour", "Riverbend", "South Cape", "Teakwood",
	}
	placeStarts = strings.Fields(`
		Alan Ambal Aruvi Chandra Chemba Devi Elam Eravi Guru Hari Ilan Indra Jala Kadam Kaveri Konna Kovil Lava Malli Mani
		Mayil Megha Mulla Naga Neela Nila Olive Padma Pavizha Ponna Raga Ratna Sagara Surya Tara Tulasi Udaya Vana Varna Veena`)
	placeEnds = strings.Fields(`
		chira dale field giri kadavu kara kavu kode konam kotta kulam kunnu mala medu mukku nad nagar padam para puram
		puzha thara thope vadi vila`)
	schoolKinds = []string{
		"Govt High School", "Model High School", "St Mary's High School", "Public School",
		"Govt Higher Secondary School", "Central School", "Memorial High School", "Town High School",
	}
)

// schoolAt names the school with that index. No two share a name.
func schoolAt(index int) (school, district string) {
	const stride = 387 // shares no factor with the count of places, so it visits them all
	places := len(placeStarts) * len(placeEnds)
	place, round := index*stride%places, index/places

	school = schoolKinds[(round+place/3)%len(schoolKinds)]
	if branch := round / len(schoolKinds); branch > 0 {
		school += " No. " + strconv.Itoa(branch+1)
	}
	school += " " + placeStarts[place%len(placeStarts)] + placeEnds[place/len(placeStarts)]
	return school, districts[place%len(districts)]
}
