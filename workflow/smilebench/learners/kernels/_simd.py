"""A vector of eight float64 lanes for Numba kernels.

LLVM's auto-vectoriser does not keep several accumulators in registers, and cannot vectorise libm's exp.
These intrinsics say it outright; LLVM lowers them to whatever the processor has. Nothing checks bounds:
an array that is loaded from is C-contiguous, with its last axis padded to a multiple of LANES.

Vectors take `+`, `-`, `*`, `/` and comparisons, with each other or with a float.
"""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import models, overload, register_model

intrinsic: Any = extending.intrinsic  # untyped, since callers leave out an intrinsic's first argument

LANES = 8
FAR = 1e300  # stands in for infinity where 0 * infinity could arise

_DOUBLES = ir.VectorType(ir.DoubleType(), LANES)
_INTEGERS = ir.VectorType(ir.IntType(64), LANES)
_BITS = ir.VectorType(ir.IntType(1), LANES)


class _Lanes(types.Type):
    def __init__(self, name: str, llvm_type: ir.VectorType) -> None:
        super().__init__(name)
        self.llvm_type = llvm_type


@register_model(_Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: _Lanes) -> None:
        super().__init__(manager, lanes, lanes.llvm_type)


_VECTOR, _MASK = _Lanes("vector", _DOUBLES), _Lanes("mask", _BITS)


def padded(count: int) -> int:
    return -(-count // LANES) * LANES


def pad_last_axis(values: np.ndarray, fill: float = 0.0) -> np.ndarray:
    result = np.full((*values.shape[:-1], padded(values.shape[-1])), fill, dtype=np.float64)
    result[..., : values.shape[-1]] = values
    return result


def _as_lanes(context: Any, builder: Any, value: Any, value_type: Any) -> Any:
    if isinstance(value_type, _Lanes):
        return value
    scalar = context.cast(builder, value, value_type, types.float64)
    first = builder.insert_element(_DOUBLES(ir.Undefined), scalar, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)([0] * LANES))


def _lanewise(result: Any, emit: Callable[..., Any], *operands: Any) -> tuple[Any, Any]:
    """An intrinsic's signature and code; `emit` gets the builder and the operands, scalars repeated."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        typed = zip(values, signature.args, strict=True)
        return emit(builder, *(_as_lanes(context, builder, *operand) for operand in typed))

    return result(*operands), generate


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    array_type, *index_types = signature.args[:3]
    array = context.make_array(array_type)(context, builder, values[0])
    indices = [context.cast(builder, *index, types.intp) for index in zip(values[1:3], index_types, strict=True)]
    return cgutils.get_item_pointer(context, builder, array_type, array, indices)


def _is_matrix(array: Any, layouts: str = "C") -> bool:
    is_array = isinstance(array, types.Array)
    return is_array and array.dtype == types.float64 and array.ndim == 2 and array.layout in layouts


@intrinsic
def load(_: Any, matrix: Any, row: Any, column: Any) -> Any:
    """matrix[row, column : column + LANES]"""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        address = _address(context, builder, signature, values)
        return builder.load(builder.bitcast(address, _DOUBLES.as_pointer()), align=8)

    return (_VECTOR(matrix, row, column), generate) if _is_matrix(matrix) else None


@intrinsic
def store(_: Any, matrix: Any, row: Any, column: Any, vector: Any) -> Any:
    """matrix[row, column : column + LANES] = vector"""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        address = _address(context, builder, signature, values)
        builder.store(values[3], builder.bitcast(address, _DOUBLES.as_pointer()), align=8)

    return (types.void(matrix, row, column, _VECTOR), generate) if _is_matrix(matrix) else None


@intrinsic
def entry(_: Any, matrix: Any, row: Any, column: Any) -> Any:
    """matrix[row, column] in every lane, without Numba's test for negative indices."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        value = builder.load(_address(context, builder, signature, values))
        return _as_lanes(context, builder, value, types.float64)

    return (_VECTOR(matrix, row, column), generate) if _is_matrix(matrix, "CFA") else None


@intrinsic
def repeat(_: Any, value: Any) -> Any:
    return _lanewise(_VECTOR, lambda builder, lanes: lanes, value)


def _emit_fma(builder: Any, a: Any, b: Any, c: Any) -> Any:
    declared = cgutils.get_or_insert_function(
        builder.module, ir.FunctionType(_DOUBLES, [_DOUBLES] * 3), f"llvm.fmuladd.v{LANES}f64"
    )
    return builder.call(declared, [a, b, c])


@intrinsic
def fma(_: Any, a: Any, b: Any, c: Any) -> Any:
    """a * b + c"""
    return _lanewise(_VECTOR, _emit_fma, a, b, c)


@intrinsic
def where(_: Any, mask: Any, chosen: Any, otherwise: Any) -> Any:
    return _lanewise(_VECTOR, lambda builder, *operands: builder.select(*operands), mask, chosen, otherwise)


def _emit_maximum(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", a, b), a, b)


@intrinsic
def maximum(_: Any, a: Any, b: Any) -> Any:
    return _lanewise(_VECTOR, _emit_maximum, a, b)


@intrinsic
def bits(_: Any, mask: Any) -> Any:
    """A comparison's outcome as an integer; bit i is lane i."""

    def emit(builder: Any, lanes: Any) -> Any:
        return builder.zext(builder.bitcast(lanes, ir.IntType(LANES)), ir.IntType(64))

    return _lanewise(types.int64, emit, mask)


def _fold(builder: Any, lanes: Any, combine: Callable[..., Any]) -> Any:
    while (half := lanes.type.count // 2) > 0:
        positions = ir.VectorType(ir.IntType(32), half)
        low = builder.shuffle_vector(lanes, lanes, positions(list(range(half))))
        high = builder.shuffle_vector(lanes, lanes, positions(list(range(half, 2 * half))))
        lanes = combine(builder, low, high)
    return builder.extract_element(lanes, ir.IntType(32)(0))


@intrinsic
def lane_sum(_: Any, vector: Any) -> Any:
    return _lanewise(types.float64, lambda builder, lanes: _fold(builder, lanes, ir.IRBuilder.fadd), vector)


@intrinsic
def lane_max(_: Any, vector: Any) -> Any:
    return _lanewise(types.float64, lambda builder, lanes: _fold(builder, lanes, _emit_maximum), vector)


def _emit_exp(builder: Any, x: Any) -> Any:
    """exp(x) = 2^k exp(r) with |r| <= ln(2) / 2, where 13 Taylor terms reach rounding error."""

    def constant(value: float) -> Any:
        return _DOUBLES([value] * LANES)

    rounder = constant(1.5 * 2**52 + 1023)  # adding it leaves k, with the exponent's bias, in the low bits
    rounded = _emit_fma(builder, x, constant(1 / math.log(2)), rounder)
    k = builder.fsub(rounded, rounder)
    r = x
    for part_of_ln2 in (0.6931471803691238, 1.9082149292705877e-10):  # k times the first part is exact
        r = _emit_fma(builder, k, constant(-part_of_ln2), r)
    square = builder.fmul(r, r)
    halves = []  # even and odd powers apart: two short dependency chains in place of one long one
    for degree in (12, 11):
        half = constant(1 / math.factorial(degree))
        for power in range(degree - 2, -1, -2):
            half = _emit_fma(builder, half, square, constant(1 / math.factorial(power)))
        halves.append(half)
    two_to_k = builder.bitcast(builder.shl(builder.bitcast(rounded, _INTEGERS), _INTEGERS([52] * LANES)), _DOUBLES)
    value = builder.fmul(_emit_fma(builder, halves[1], r, halves[0]), two_to_k)
    return builder.select(builder.fcmp_ordered("<", x, constant(-600.0)), constant(0.0), value)


@intrinsic
def exp(_: Any, vector: Any) -> Any:
    """The exponential of arguments up to 700. Below -600 it is 0, which keeps slow subnormals out."""
    return _lanewise(_VECTOR, _emit_exp, vector)


def _define(operation: Any, result: Any, emit: Callable[..., Any]) -> None:
    @intrinsic
    def apply(_: Any, a: Any, b: Any) -> Any:
        return _lanewise(result, emit, a, b)

    # Unannotated, because Numba wants the two functions' signatures to be the same.
    overload(operation, jit_options={"forceinline": True})(
        lambda a, b: (lambda a, b: apply(a, b)) if _VECTOR in (a, b) else None
    )


for _name, _instruction in (("add", "fadd"), ("sub", "fsub"), ("mul", "fmul"), ("truediv", "fdiv")):
    for _prefix in ("", "i"):
        _define(getattr(operator, _prefix + _name), _VECTOR, getattr(ir.IRBuilder, _instruction))
for _name, _symbol in (("lt", "<"), ("le", "<="), ("gt", ">"), ("eq", "==")):
    _define(getattr(operator, _name), _MASK, lambda builder, a, b, op=_symbol: builder.fcmp_ordered(op, a, b))
