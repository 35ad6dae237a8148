"""Interprets the top function of an XLS IR file: interpret_xls.py IR INPUTS OUTPUTS.

A line of INPUTS or OUTPUTS is the binary digits of one call, with the first port lowest.
If the file has a function NAME_start, each call also takes the state that the last one gave.
"""

import re
import sys
from pathlib import Path

import xls
from xls import c_api


def parse(ir: Path) -> xls.Package:
    text = ir.read_text()
    # The binding aborts on a call with no arguments, so such functions get callers that have one.
    for name, result in re.findall(r"(?m)^(?:top )?fn (\w+)\(\) -> (.*) \{$", text):
        text += f"fn {name}_caller(unused: bits[1]) -> {result} {{ ret y: {result} = invoke(to_apply={name}) }}\n"
    package = xls.Package.parse_ir(text)
    package.verify()
    return package


def call(functions: dict[str, xls.Function], name: str, arguments: list[xls.Value]) -> xls.Value:
    if arguments:
        return functions[name].interpret(arguments)
    return functions[name + "_caller"].interpret([xls.parse_typed_value("bits[1]:0")])


def main(ir: Path, inputs: Path, outputs: Path) -> None:
    package = parse(ir)  # which owns the functions
    functions = {function.get_name(): function for function in package.get_functions()}
    state = [call(functions, ir.stem + "_start", [])] if ir.stem + "_start" in functions else []
    signature = functions[ir.stem].get_type()
    widths = [signature.get_param_type(i).get_flat_bit_count() for i in range(len(state), signature.get_param_count())]
    with inputs.open() as rows, outputs.open("w") as results:
        for line in rows:
            row, arguments = int(line, 2), list(state)
            for width in widths:
                arguments.append(xls.parse_typed_value(f"bits[{width}]:{row % (1 << width):#x}"))
                row >>= width
            values = [call(functions, ir.stem, arguments)]
            if state:
                count = c_api.xls_value_get_element_count(values[0])
                state[0], *values = (c_api.xls_value_get_element(values[0], i) for i in range(count))
            ports = re.findall(r"bits\[(\d+)\]:(\w+)", " ".join(value.to_string() for value in values))
            digits = "".join(f"{int(value, 0):0{width}b}" for width, value in reversed(ports))
            print(digits or "0", file=results)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
