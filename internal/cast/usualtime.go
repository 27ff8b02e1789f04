package cast

import "encoding/binary"

// A UsualMoment is spelt 2006-01-02, or 2006-01-02 15:04:05 with perhaps a T and up to six decimals.
type UsualMoment struct {
	Micros  int64 // since 1970, by the same clock
	Digits  int
	HasTime bool
}

const (
	dateLength = len("2006-01-02")
	timeLength = len("2006-01-02 15:04:05")
)

var (
	daysBefore   = [...]uint64{0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365}
	microsOfLast = [...]int64{0, 1e5, 1e4, 1e3, 100, 10, 1} // by the number of decimals
)

// pairs reads eight bytes that have digits where a pattern has zeros, and else its own characters,
// which are marked in fixed. Each byte of the result is the two-digit number that starts there.
func pairs(text []byte, pattern, fixed uint64) (_ uint64, ok bool) {
	const ones = 0x0101010101010101
	word := binary.LittleEndian.Uint64(text) ^ pattern
	return word*10 + word>>8, (word+(0x80-10)*ones+9*fixed|word)&(0x80*ones) == 0
}

// ReadUsualMoment is for every row of a file. It returns the length that it read of text, or 0 for what
// takes more care: another spelling, a leap day, or a year outside 1901 to 2099, in which every fourth is leap.
func ReadUsualMoment(text []byte) (m UsualMoment, length int) {
	if len(text) != dateLength && len(text) < timeLength {
		return m, 0
	}
	date, ok := pairs(text, 0x2d30302d30303030, 1<<32|1<<56) // 0000-00-
	tens, units := uint64(text[8]-'0'), uint64(text[9]-'0')
	year, month, day := date&0xff*100+date>>16&0xff-1901, date>>40&0xff-1, tens*10+units-1
	if !ok || units > 9 || year > 2099-1901 || month > 11 || day >= daysBefore[month+1]-daysBefore[month] {
		return m, 0
	}
	const daysTo1970 = 69*365 + 17
	m.Micros = (int64(year*365+(year+min(month/2, 1))/4+daysBefore[month]+day) - daysTo1970) * microsPerDay
	if len(text) == dateLength {
		return m, dateLength
	}
	clock, ok := pairs(text[dateLength+1:], 0x30303a30303a3030, 1<<16|1<<40) // 00:00:00
	hour, minute, second := clock&0xff, clock>>24&0xff, clock>>48&0xff
	if !ok || text[dateLength] != ' ' && text[dateLength] != 'T' || hour > 23 || minute > 59 || second > 59 {
		return m, 0
	}
	m.Micros, m.HasTime, length = m.Micros+int64(hour*3600+minute*60+second)*1e6, true, timeLength
	if len(text) == timeLength || text[timeLength] != '.' && !isDigit(text[timeLength]) {
		return m, timeLength
	}
	var fraction int64
	for length++; length < len(text) && isDigit(text[length]); length++ {
		fraction = fraction*10 + int64(text[length]-'0')
	}
	if m.Digits = length - timeLength - 1; m.Digits == 0 || m.Digits > 6 || text[timeLength] != '.' {
		return m, 0
	}
	m.Micros += fraction * microsOfLast[m.Digits]
	return m, length
}
