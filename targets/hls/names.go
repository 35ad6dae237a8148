package hls

import (
	"regexp"
	"strings"

	"github.com/alkaid-build/alkaid/targets"
)

var naming = targets.Naming{Spell: spell, Reserved: func(name string) bool {
	return reserved[name] || !strings.HasSuffix(name, "_") && libraryName.MatchString(name)
}}

// spell keeps clear of the leading "_" that C++ reserves.
func spell(name string) string {
	if name = targets.Identifier(name); name[0] == '_' {
		return "v" + name
	}
	return name
}

// libraryName matches the families of macros and types that headers declare.
var libraryName = regexp.MustCompile(`^(?:[A-Z][A-Z0-9]{2,}|[A-Z][A-Z0-9]*_.*|.*_t|(?:hto[bl]e\d+|[bl]e\d+toh)|` +
	`(?:PRI|SCN|ap_|ac_|pthread_|program_invocation_).*)$`)

// reserved holds the keywords of C++, and the other macros, types and variables
// that the headers declare outside any namespace.
var reserved = targets.WordSet(`
	alignas alignof and and_eq asm auto bitand bitor bool break case catch char class compl concept const
	const_cast consteval constexpr constinit continue co_await co_return co_yield decltype default delete do
	double dynamic_cast else enum explicit export extern false float for friend goto if inline int long
	mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected public register
	reinterpret_cast requires return short signed sizeof static static_assert static_cast struct switch
	template this thread_local throw true try typedef typeid typename typeof union unsigned using virtual void
	volatile while xor xor_eq

	ac af_bit_ref af_range_ref alloca assert assert_perror daylight errno fd_mask fd_set getdate_err half
	hls issubnormal linux main math_errhandling offsetof retval signgam Slong ssdm_int_sim std stderr stdin
	stdout strdupa strndupa sycl timezone tzname u_char u_int u_long u_short uint ulong Ulong unix ushort
	va_list valtype`)
