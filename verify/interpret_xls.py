"""Interprets the function of an XLS IR file: interpret_xls.py IR INPUTS OUTPUTS.

A line of INPUTS or OUTPUTS is the binary digits of one sample, with the first port lowest.
"""

import re
import sys
from pathlib import Path

import xls


def parse(text: str, name: str) -> tuple[xls.Package, xls.Function]:
    package = xls.Package.parse_ir(text)
    package.verify()
    function = package.get_function(name)
    if function.get_param_count() > 0:
        return package, function
    # The binding aborts on a call with no arguments, so call it from a function that has one.
    result = function.get_type().get_return_type().to_string()
    caller = f"fn {name}_caller(unused: bits[1]) -> {result} {{ ret y: {result} = invoke(to_apply={name}) }}"
    return parse(text + caller, name + "_caller")


def main(ir: Path, inputs: Path, outputs: Path) -> None:
    _package, function = parse(ir.read_text(), ir.stem)  # the package owns the function
    signature = function.get_type()
    widths = [signature.get_param_type(i).get_flat_bit_count() for i in range(signature.get_param_count())]
    with inputs.open() as rows, outputs.open("w") as results:
        for line in rows:
            row, arguments = int(line, 2), []
            for width in widths:
                arguments.append(xls.parse_typed_value(f"bits[{width}]:{row % (1 << width):#x}"))
                row >>= width
            ports = re.findall(r"bits\[(\d+)\]:(\w+)", function.interpret(arguments).to_string())
            digits = "".join(f"{int(value, 0):0{width}b}" for width, value in reversed(ports))
            print(digits or "0", file=results)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
