package hls

import (
	"fmt"
	"strings"

	"github.com/alkaid-build/alkaid/targets"
)

// OneAPI returns a design's header, source and test bench for oneAPI. Under a
// compiler without SYCL they are the arithmetic alone, on the open ac_ headers.
func OneAPI(d targets.Design) ([]targets.File, error) {
	return newPrinter(d, oneAPI).files()
}

var oneAPI = dialect{
	integer: func(bits int, signed bool) string { return fmt.Sprintf("ac_int<%d, %t>", bits, signed) },
	fixed: func(bits, integerBits int, signed bool) string {
		return fmt.Sprintf("ac_fixed<%d, %d, %t>", bits, integerBits, signed)
	},
	narrowest:    2,
	passesState:  true, // a kernel may not change static variables
	unpack:       "%[1]s.slc<%[2]d>(0)",
	pack:         "%[1]s.set_slc(0, %[3]s)",
	includes:     func(*printer) string { return oneAPIIncludes },
	pragmas:      nothing,
	declarations: kernelDeclaration,
	definitions:  kernelDefinition,
	call:         kernelCall,
}

const oneAPIIncludes = `#ifdef SYCL_LANGUAGE_VERSION
#include <array>
#include <sycl/sycl.hpp>
#include <sycl/ext/intel/ac_types/ac_fixed.hpp>
#include <sycl/ext/intel/ac_types/ac_int.hpp>
#include <sycl/ext/intel/fpga_extensions.hpp>
#else
#include <ac_fixed.h>
#include <ac_int.h>
#endif
`

// kernelDeclaration declares a pipe for each port, and the kernel.
func kernelDeclaration(p *printer) string {
	pipes := p.each("", func(one *port) string {
		return fmt.Sprintf(`
class %s_id;
using %[1]s_data = std::array<%s, %d>;
using %[1]s_pipe = sycl::ext::intel::experimental::pipe<%[1]s_id, %[1]s_data>;
`, one.name, one.element, len(one.Elems))
	})
	about, pipelined := "Each launch takes one sample from the input pipes and puts one in the output pipes.", ", sycl::ext::intel::experimental::pipelined<>"
	if p.state != "" {
		about, pipelined = "Launch it once. It never ends, and passes a word on each pipe for each call.", ""
	}
	return fmt.Sprintf(`
#ifdef SYCL_LANGUAGE_VERSION
namespace %s_sycl {
%s
// %s
struct kernel {
  auto get(sycl::ext::oneapi::experimental::properties_tag) const {
    return sycl::ext::oneapi::experimental::properties{
        sycl::ext::intel::experimental::streaming_interface<>%s};
  }
  SYCL_EXTERNAL void operator()() const;
};

} // namespace %[1]s_sycl
#endif
`, p.name, pipes, about, pipelined)
}

func kernelDefinition(p *printer) string {
	var before, after strings.Builder
	for _, one := range p.ports {
		if one.output {
			fmt.Fprintf(&before, "  %s_data %s_word;\n", one.name, one.name)
			fmt.Fprintf(&after, "  %s_pipe::write(%s_word);\n", one.name, one.name)
		} else {
			fmt.Fprintf(&before, "  const %s_data %[1]s_word = %[1]s_pipe::read();\n", one.name)
		}
	}
	arguments := p.afterState(innerState, ", ", p.each(", ", func(one *port) string { return one.argument(one.name + "_word") }))
	body := fmt.Sprintf("%s  ::%s(%s);\n%s", &before, p.name, arguments, &after)
	if p.state != "" {
		body = fmt.Sprintf("  ::%s %s;\n  while (true) {\n  %s}\n", p.stateType(), innerState, strings.ReplaceAll(body, "\n", "\n  "))
	}
	return fmt.Sprintf(`
#ifdef SYCL_LANGUAGE_VERSION
void %s_sycl::kernel::operator()() const {
%s}
#endif
`, p.name, body)
}

func kernelCall(p *printer) string {
	var before, after strings.Builder
	for _, one := range p.ports {
		if one.output {
			fmt.Fprintf(&after, "  %s = %s_sycl::%s_pipe::read(queue);\n", one.local(), p.name, one.name)
		} else {
			fmt.Fprintf(&before, "  %s_sycl::%s_pipe::write(queue, %s);\n", p.name, one.name, one.local())
		}
	}
	launch, wait := fmt.Sprintf("queue.single_task(%s_sycl::kernel{});", p.name), "  queue.wait();\n"
	if p.state != "" {
		launch, wait = "static const auto running = "+launch, ""
	}
	return fmt.Sprintf(`#ifdef SYCL_LANGUAGE_VERSION
#if defined(FPGA_HARDWARE)
  static sycl::queue queue(sycl::ext::intel::fpga_selector_v);
#elif defined(FPGA_SIMULATOR)
  static sycl::queue queue(sycl::ext::intel::fpga_simulator_selector_v);
#else
  static sycl::queue queue(sycl::ext::intel::fpga_emulator_selector_v);
#endif
%s  %s
%s%s#else
%s#endif
`, &before, launch, &after, wait, p.directCall())
}
