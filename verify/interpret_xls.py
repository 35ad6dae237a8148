"""Interprets the function of an XLS IR file: interpret_xls.py IR INPUTS OUTPUTS.

A line of INPUTS or OUTPUTS is the binary digits of one sample, with the first port lowest.
"""

import re
import sys
from pathlib import Path

import xls


def main(ir: Path, inputs: Path, outputs: Path) -> None:
    package = xls.Package.parse_ir(ir.read_text())
    package.verify()
    function = package.get_function(ir.stem)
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
